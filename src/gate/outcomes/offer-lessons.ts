import { type Applicable, type Ask, advise, type Knowledge, type Selection } from "../../advice/index.ts";
import type { Context } from "../../core/context.ts";
import { newId } from "../../core/ids.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { LessonStatus } from "../../core/records/lesson.ts";
import type { Owner, OwnerFilter } from "../../core/records/owner.ts";
import { precedentSwitch } from "../../core/records/precedent.ts";
import type { SessionNote } from "../../core/records/session-note.ts";
import type { LiveLesson, StoredLesson } from "../../core/records/stored-lesson.ts";
import { closenessOfTexts, userStatements } from "../../memory/index.ts";
import { atGate, takeStep } from "../lifecycle/at-gate.ts";
import { expireDue } from "../lifecycle/expire-due.ts";
import { flagOf, withFlag, withoutFlags } from "../lifecycle/flags.ts";
import { RELEASED } from "../rules/release-policy.ts";
import { recordProblem } from "./record-problem.ts";
import { storedSession } from "./stored-session.ts";

/** Who asks, and where. */
interface Asker {
  owner: Pick<Owner, "project_id" | "session_id"> & Partial<Owner>;
  filter?: OwnerFilter;
  /** What the caller has itself noted of the session. */
  notes?: readonly SessionNote[] | undefined;
  environment(keys: Iterable<string>): Promise<Environment>;
}

/** What the store knows for a session in one place. A caller that names no session is a new one. */
export function storedKnowledge(
  context: Context,
  { owner, filter, notes, environment }: Asker,
  statuses: readonly LessonStatus[] = RELEASED,
): Knowledge {
  const { store: whole, policy, settings } = context;
  const session_id = owner.session_id ?? newId("ses");
  const { user_id = null } = owner;
  // Read through `store` alone: it leaves out the records of every other user.
  const store = whole.seenBy(user_id);
  // Notes come from earlier sessions and other agents, so only the project narrows them.
  const inProject = { ...filter, user_id: undefined, session_id: undefined, agent_id: undefined };
  return {
    audience: { session_id, user_id, policy, exploration_share: settings.exploration_share },
    environment,
    lessons: () => store.lessons.live(owner.project_id, statuses),
    session: storedSession(store, owner, notes),
    history: store.excerpts.historyOf({ project_id: owner.project_id, user_id }),
    ...(context.embedder && { closeness: (query, texts) => closenessOfTexts(context, query, texts) }),
    marks: () => store.deliveries.marks(),
    offersPrecedents: () => store.state.get(precedentSwitch(owner.project_id)),
    precedents: (cues) => store.precedents.find(owner.project_id, cues),
    changes: (handles) => store.changes.find(handles, inProject),
    openItems: (limit) => store.summaries.openItems({ ...inProject, status: "open", certain: true, limit }),
    ...(user_id !== null && {
      userStatements: (wanted) =>
        userStatements({ ...context, store }, { ...wanted, filter: { ...inProject, user_id } }),
    }),
    async deviations() {
      const deviations = new Map<string, number>();
      for (const { lesson_id, deviations: more } of await store.exposures.list({ session_id })) {
        deviations.set(lesson_id, (deviations.get(lesson_id) ?? 0) + more);
      }
      return deviations;
    },
  };
}

interface Offered {
  offered: StoredLesson[];
  blocked: Selection["blocked"];
  pending: StoredLesson[];
  /** Absent for a call that no lesson applied to, which leaves no record. */
  receipt?: string;
}

/** Answers a caller's own look-up with whole lessons, and records who was shown what so that outcomes can be credited. */
export async function offerLessons(
  context: Context,
  asker: Asker & { owner: Owner },
  ask: Ask & { about: "query" | "call" },
): Promise<Offered> {
  await expireDue(context);
  const receipt = newId("rcp");
  const { project_id, user_id } = asker.owner;
  const session_id = asker.owner.session_id ?? receipt;
  const statuses = ask.about === "query" ? ([...RELEASED, "candidate"] as const) : RELEASED;
  const knowledge = storedKnowledge(
    context,
    { ...asker, owner: { project_id, user_id, session_id } },
    statuses,
  );
  const { applicable, blocked, pending, guidance } = await advise(knowledge, ask);
  if (ask.about === "call" && applicable.length === 0) return { offered: [], blocked, pending: [] };

  const offered: StoredLesson[] = [];
  for (const { lesson } of applicable.filter(({ arm }) => arm === "shown")) {
    for (const stored of await load(context, [lesson])) offered.push(await reflag(context, stored, lesson));
  }
  warnAbout(context, applicable);
  const { query, environment, offers } = guidance;
  await recordProblem(context, {
    ...{ receipt, session_id, project_id, user_id, query, environment, offers },
    kind: ask.about,
    at: context.now().toISOString(),
    blocked: guidance.blocked,
  });
  return { offered, blocked, pending: await load(context, pending), receipt };
}

async function load({ store }: Context, lessons: readonly LiveLesson[]): Promise<StoredLesson[]> {
  const loaded = await Promise.all(lessons.map(({ id, version }) => store.lessons.get(id, version)));
  return loaded.filter((lesson) => lesson !== undefined);
}

/** A held-out session is told nothing, since knowing might change how it works. */
function warnAbout({ warn }: Context, applicable: readonly Applicable[]): void {
  for (const { lesson, arm, differences } of applicable) {
    if (arm === "explored") {
      warn({
        code: "exploring",
        message: "Under exploration_share, this session finds its own way: playbooks are withheld.",
      });
    }
    if (arm === "shown" && differences.length > 0) {
      warn({ code: "atypical_environment", message: `${lesson.id} applies, but ${differences.join("; ")}.` });
    }
  }
}

/** Stores what `advise` found of a lesson's files. A flag queues it for a re-check, and it is not shown as proven. */
async function reflag(context: Context, lesson: StoredLesson, here: LiveLesson): Promise<StoredLesson> {
  const message = flagOf(here, "missing_file")?.message;
  if (message !== undefined) context.warn({ code: "missing_file", message: `${lesson.id}: ${message}` });
  if (message === flagOf(lesson, "missing_file")?.message) return lesson;

  const mark = (version: StoredLesson): StoredLesson =>
    message === undefined
      ? withoutFlags(version, "missing_file")
      : withFlag(version, "missing_file", message);
  // One project's files say nothing about a shared lesson's worth in the others.
  if (lesson.project_id === null) return mark(lesson);
  await atGate(context, async (inner) => {
    const current = await inner.store.lessons.get(lesson.id, lesson.version);
    const action = message === undefined ? "lesson_unflagged" : "lesson_flagged";
    if (current) await takeStep(inner, action, mark(current), { flag: "missing_file" });
  });
  return mark(lesson);
}
