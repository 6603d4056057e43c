import { callNote, joinNotes, type Knowledge, saidIn } from "../../advice/index.ts";
import type { Store } from "../../core/ports/store.ts";
import type { Owner } from "../../core/records/owner.ts";
import type { NoteOf, SessionNote } from "../../core/records/session-note.ts";

/** Of each run's events, and of the person's messages. */
const MOST_READ = 1000;

type Asker = Pick<Owner, "project_id"> & Partial<Owner>;

/**
 * A session so far: what `advise` was told of it, and its recorded events. A caller that keeps notes itself gives them
 * as `kept`. Two projects or users may choose the same session id, and neither sees the other's.
 */
export function storedSession(
  store: Store,
  asker: Asker,
  kept: readonly SessionNote[] = [],
): Knowledge["session"] {
  return async <Type extends SessionNote["type"]>(type: Type) => {
    const { session_id, project_id, user_id = null } = asker;
    if (!session_id) return [];
    const told = [...kept, ...(await store.sessionNotes.list({ session_id, project_id, user_id }, type))];
    const recorded = await (type === "said" ? recordedWords : recordedCalls)(store, session_id, asker);
    return joinNotes(
      told.filter((note) => note.type === type),
      recorded,
    ) as NoteOf<Type>[];
  };
}

async function recordedWords({ memories }: Store, session_id: string, asker: Asker): Promise<SessionNote[]> {
  const latest = { newest_first: true, limit: MOST_READ };
  const messages = await memories.list({ session_id, kinds: ["episode"], origin: "person", ...latest });
  return messages
    .filter((message) => isSeenBy(asker, message))
    .reverse()
    .flatMap(({ text, observation_date }) => saidIn(text, observation_date));
}

async function recordedCalls({ runs }: Store, session_id: string, asker: Asker): Promise<SessionNote[]> {
  const notes: SessionNote[] = [];
  for (const run of await runs.bySession(session_id)) {
    if (!isSeenBy(asker, run)) continue;
    const steps = await runs.steps(run.id, { after: (await runs.lastPosition(run.id)) - MOST_READ });
    notes.push(...steps.filter(({ aborted }) => !aborted).map((step) => callNote(step, step.at)));
  }
  return notes;
}

function isSeenBy(asker: Asker, { project_id, user_id }: Pick<Owner, "project_id" | "user_id">): boolean {
  return [null, asker.project_id].includes(project_id) && [null, asker.user_id].includes(user_id);
}
