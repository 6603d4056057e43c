import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import { excerpt } from "../../core/wording.ts";
import { findQuote, maskSecrets, reviewLesson, reviewText } from "../../screening/index.ts";
import { distinctTermsOf } from "../../text/index.ts";
import { appendMemories } from "../retain/append-memories.ts";
import { coverage, topicOf } from "./topic.ts";
import { type MessageTurn, turnsOf } from "./turns.ts";

// A gist is a model's two sentences on a session: its goal, and where it stopped. It is a memory that recall finds,
// and, if it keeps to the session's words, heads the next session's recap for as long as nothing has happened since.

export interface SessionOwner {
  project_id: string | null;
  /** Without one, only the sessions of no user. */
  user_id?: string | undefined;
  agent_id?: string | undefined;
  session_id?: string | undefined;
}

/** A session as a model is shown it. */
export interface SessionToTell {
  /** Changes when the session goes on, so that a gist of its earlier state is not taken for the present one. */
  label: string;
  text: string;
  sources: StoredMemory[];
}

const MOST_SESSIONS = 2;
const LATER_REQUESTS = 3;
const LONGEST = { user: 220, agent: 600, sentence: 300 };
/** A sentence with less than this share of its terms in the session is not about that session. */
const FAITHFUL = 0.5;

/** The owner's latest sessions, but for those whose gist is up to date and those in which the agent never spoke. */
export async function sessionsToTell(context: Context, owner: SessionOwner): Promise<SessionToTell[]> {
  const { project_id, user_id = null } = owner;
  if (project_id === null) return [];
  const { summaries, memories } = context.store;
  const latest = (await summaries.sessions({ ...owner, project_id }))
    .filter((session) => session.project_id === project_id && session.user_id === user_id)
    .sort((a, b) => Date.parse(b.ended_at) - Date.parse(a.ended_at))
    .slice(0, MOST_SESSIONS);

  const due: SessionToTell[] = [];
  for (const { session_id } of latest) {
    const all = await memories.list({ project_id, session_id, kinds: ["episode", "summary"] });
    const own = all.filter((memory) => memory.user_id === user_id);
    if (own.findLast(({ kind, metadata }) => kind === "episode" || metadata.gist)?.kind !== "episode")
      continue;
    const spoken = own.filter(({ kind, role }) => kind === "episode" && role !== "tool");
    const shown = outline((await turnsOf(context, spoken)).filter((turn) => turn.voice !== "tool"));
    if (!shown.some(({ voice }) => voice === "agent")) continue;
    const sources = shown.map(({ memory }) => memory);
    due.push({
      label: digest(sources.map(({ id }) => id)).slice(0, 6),
      text: shown.map(({ voice, text }) => `  ${voice}: ${excerpt(text, LONGEST[voice])}`).join("\n"),
      sources,
    });
  }
  return due;
}

/** The first request, the last few, and the agent's last words, in their order. */
function outline(turns: readonly MessageTurn[]): MessageTurn[] {
  const own = turns.filter(({ by_subagent }) => !by_subagent);
  const requests = own.filter(({ voice }) => voice === "user");
  const chosen = [
    requests[0],
    ...requests.slice(-LATER_REQUESTS),
    own.findLast(({ voice }) => voice === "agent"),
  ];
  return own.filter(
    (turn) => chosen.includes(turn) && reviewText(excerpt(turn.text, LONGEST[turn.voice])).length === 0,
  );
}

/** Stores a gist that the session bears out. Returns what it stored, or the reason why it stored nothing. */
export async function recordGist(
  context: Context,
  { text: shown, sources }: SessionToTell,
  { goal, stopped, quote }: { goal: string; stopped: string; quote: string },
): Promise<StoredMemory[] | string> {
  const last = sources.at(-1);
  if (!last || findQuote(shown, quote) === undefined) return "Its quote is not in that session.";
  if ([goal, stopped].some((sentence) => coverage(topicOf(sentence), topicOf(shown)) < FAITHFUL))
    return "Most of its words are not in that session.";
  const [aim, stop] = [goal, stopped].map((sentence) => excerpt(maskSecrets(sentence), LONGEST.sentence));
  const text = `Goal: ${aim}\nStopped at: ${stop}`;
  if (reviewLesson(text).length > 0) return "It failed the security check.";

  const { project_id, user_id, session_id, observation_date } = last;
  const owner = { project_id, user_id, session_id, observation_date };
  const derived_from = sources.map(({ id }) => id);
  const stored = await appendMemories(context, [
    { ...owner, kind: "summary", origin: "model", text, metadata: { gist: true }, derived_from },
  ]);
  // A recap reaches an agent unasked and unreviewed, so no word in it may be the model's own.
  const said = new Set(distinctTermsOf(shown));
  if (distinctTermsOf(`${aim} ${stop}`).some((term) => !said.has(term))) return stored;
  await context.store.excerpts.put(
    stored.map(({ id }) => ({ ...owner, kind: "gist", slot: "", memory_id: id, text })),
  );
  return stored;
}
