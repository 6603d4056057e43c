import {
  factsNeededBy,
  type Knowledge,
  knowHowWithStatus,
  standingOf,
  withoutTrials,
} from "../../advice/index.ts";
import { keysOf } from "../../conditions/index.ts";
import { DAY } from "../../core/clock.ts";
import type { Context } from "../../core/context.ts";
import type { Overview, Trouble } from "../../core/records/overview.ts";
import { isAnswered } from "../../core/records/overview-wording.ts";
import type { Precedent } from "../../core/records/precedent.ts";
import type { Project } from "../../core/records/project.ts";
import type { RecordedRun } from "../../core/records/run.ts";
import { isReleased } from "../../core/records/stored-lesson.ts";
import { RELEASED } from "../../gate/index.ts";
import { answerTo, describeTrouble, failedCallsOf, MOST_PRECEDENTS, recurringIn } from "./troubles.ts";

/** Of the recurring errors, the costliest so many are put to `advise`. */
const MOST_ASKED = 100;
const MOST_PERIODS = 60;
const PERIOD_DAYS = [1, 7, 28];

interface Subject {
  project: Project | null;
  runs: readonly RecordedRun[];
  /** What an agent in the project is advised from. */
  knowledge: Knowledge;
}

/** What keeps going wrong in a project, what an agent is told about it, and how that has gone. `limit` holds for each list. */
export async function overviewOf(context: Context, subject: Subject, limit: number): Promise<Overview> {
  const { store } = context;
  const project_id = subject.project?.id ?? null;
  const precedents = await store.precedents.list({ project_id }, MOST_PRECEDENTS);
  const lessons = await store.lessons.list({ project_id, status: [...RELEASED, "candidate"] });
  const inUse = await subject.knowledge.lessons();
  // Comparing by meaning would call the embedder for each error.
  const knowledge = { ...withoutTrials(subject.knowledge), closeness: undefined };
  const enabled = (await knowledge.offersPrecedents()) === true;

  const starts = sessionStarts(subject.runs);
  const { period_days, days, periodOf } = periodsOver([...starts, ...precedents.map(({ at }) => at)]);
  const tally = (times: readonly string[]): number[] => {
    const counts = days.map(() => 0);
    for (const period of times.map(periodOf)) counts[period] = (counts[period] ?? 0) + 1;
    return counts;
  };

  const recurring = recurringIn(precedents);
  const facts = await knowledge.environment([
    ...inUse.flatMap(factsNeededBy),
    ...keysOf({ must: [...new Set(precedents.flatMap(({ must }) => must))], must_not: [] }),
  ]);
  // Each error is asked about in turn, and these are read once for all of them.
  const asked = {
    ...knowledge,
    lessons: async () => inUse,
    environment: async () => facts,
    offersPrecedents: async () => enabled,
  };
  const troubles: Trouble[] = [];
  const unanswered = (): Trouble[] => troubles.filter((trouble) => !isAnswered(trouble));
  for (const met of recurring.slice(0, MOST_ASKED)) {
    if (unanswered().length >= limit) break;
    const by_period = tally(failedCallsOf(met));
    troubles.push({ ...describeTrouble(met), by_period, ...(await answerTo(met, asked, lessons)) });
  }

  const [failed, repeated] = [failedCallsOf(precedents), failedCallsOf(recurring.flatMap(afterFirstSession))];
  const [sessionsIn, failedIn, repeatedIn] = [tally(starts), tally(failed), tally(repeated)];
  const fixes = precedents.filter(({ ending }) => ending === "fixed").map(standingOf);
  const given = await helpGiven(context, project_id);
  const distinct = (some: typeof lessons): number => new Set(some.map(({ id }) => id)).size;
  return {
    project: subject.project?.name ?? null,
    sessions: starts.length,
    failed_calls: failed.length,
    repeated_calls: repeated.length,
    period_days,
    periods: days.map((from, index) => ({
      from,
      sessions: sessionsIn[index] ?? 0,
      failed_calls: failedIn[index] ?? 0,
      repeated_calls: repeatedIn[index] ?? 0,
    })),
    recurring: recurring.length,
    troubles: troubles.slice(0, limit),
    unanswered: unanswered(),
    precedents: {
      enabled,
      fixes: fixes.filter((standing) => standing === "offered").length,
      held: fixes.filter((standing) => standing === "held").length,
      ...given.precedents,
    },
    lessons: {
      in_use: distinct(lessons.filter(isReleased)),
      waiting: distinct(lessons.filter((lesson) => !isReleased(lesson))),
      ...given.lessons,
    },
    briefings: given.briefings,
    know_how: (await knowHowWithStatus(knowledge)).filter(({ status }) => status === "offered"),
  };
}

/** A session has a run for each of its subagents, and counts once. */
function sessionStarts(runs: readonly RecordedRun[]): string[] {
  const latestFirst = runs.toSorted((a, b) => b.started_at.localeCompare(a.started_at));
  return [...new Map(latestFirst.map((run) => [run.session_id, run.started_at])).values()];
}

/** Days, weeks or four weeks that cover these times, or longer periods if there would be too many. The last is whole. */
function periodsOver(times: readonly string[]): {
  period_days: number;
  days: string[];
  periodOf(at: string): number;
} {
  const dayOf = (at: string): number => Math.floor(Date.parse(at) / DAY);
  const all = times.map(dayOf).sort((a, b) => a - b);
  const last = all.at(-1) ?? 0;
  const span = all[0] === undefined ? 0 : last - all[0] + 1;
  const shortest = Math.ceil(span / MOST_PERIODS);
  const period_days = PERIOD_DAYS.find((days) => days >= shortest) ?? shortest;
  const length = Math.ceil(span / period_days);
  const first = last + 1 - length * period_days;
  return {
    period_days,
    days: Array.from({ length }, (_, index) =>
      new Date((first + index * period_days) * DAY).toISOString().slice(0, 10),
    ),
    periodOf: (at) => Math.floor((dayOf(at) - first) / period_days),
  };
}

/** `met` is newest first. */
function afterFirstSession(met: readonly Precedent[]): Precedent[] {
  return met.filter(({ session_id }) => session_id !== met.at(-1)?.session_id);
}

async function helpGiven({ store }: Context, project_id: string | null) {
  const shown = (await store.precedents.tally(project_id)).filter(({ arm }) => arm === "shown");
  const uses = (...outcomes: (string | null)[]): number =>
    shown.reduce((sum, { outcome, uses }) => sum + (outcomes.includes(outcome) ? uses : 0), 0);
  const offered = { project_id, arm: "shown" } as const;
  return {
    precedents: {
      offered: uses("helped", "failed", null),
      retried: uses("helped", "failed"),
      worked: uses("helped"),
    },
    lessons: {
      offered: await store.exposures.count(offered),
      followed: await store.exposures.count({ ...offered, followed: true }),
      worked: await store.exposures.count({ ...offered, followed: true, outcome: "succeeded" }),
    },
    briefings: await store.deliveries.count(project_id, "briefing"),
  };
}
