import type { z } from "zod";
import type { Context } from "../../core/context.ts";
import type { Problem } from "../../core/records/exposure.ts";
import { FRESH_DAYS, LESSON_STATUSES } from "../../core/records/lesson.ts";
import { doubtsAbout } from "../../core/records/lesson-view.ts";
import type { Decay, Dogma, Half, HealthReport, ratesSchema } from "../../core/records/reports.ts";
import type { RecordedRun } from "../../core/records/run.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { count } from "../../core/wording.ts";
import { recordedDataset } from "../evaluation/datasets.ts";
import { isReplayJudge, replayJudge } from "../evaluation/replay-judge.ts";
import { reportOn } from "../evaluation/report.ts";
import { presentLesson } from "../lessons/present-lesson.ts";
import { expireDue } from "../lifecycle/expire-due.ts";
import { flagOf } from "../lifecycle/flags.ts";
import { rankCandidates } from "../queue/rank-candidates.ts";
import { findDecay } from "./decay.ts";
import { learnerRecords } from "./learner-records.ts";
import { usesOf } from "./uses-of.ts";

type Worked = Pick<Problem, "query" | "at" | "outcome" | "followed" | "steps">;

interface Comparison {
  earlier: Half;
  later: Half;
  /** Reuse rose and exploration fell. */
  hardened: boolean;
  /** Undefined where steps are unknown. */
  slower: boolean | undefined;
}

const FEWEST_PER_HALF = 5;
const MOST_PERIODS = 20;
const NOTABLE_SHIFT = 0.15;
const NOTABLY_MORE_STEPS = 1.15;
/** Runs from before lessons were asked for are a rougher yardstick, so more is asked of a rise against them. */
const FAR_MORE_STEPS = 1.5;

/**
 * Compares the later half of `problems` with the earlier, or else all of them with the `baseline` from before any
 * lesson was asked for. More reuse and less exploration is also what healthy learning looks like, so it is dogma
 * only when new problems have become harder as well.
 */
function findDogma(problems: readonly Worked[], baseline: readonly Worked[] = []): Dogma {
  const middle = Math.floor(problems.length / 2);
  const halves = compare(problems.slice(0, middle), problems.slice(middle), NOTABLY_MORE_STEPS);
  const overall = compare(baseline, problems, FAR_MORE_STEPS);
  const { hardened, slower, earlier, later } = !halves.hardened && overall.hardened ? overall : halves;
  return {
    flagged: hardened && slower === true,
    ...ratesOf(problems),
    earlier,
    later,
    periods: periodsOf(problems),
    next_step: advice(hardened, slower),
  };
}

function compare(before: readonly Worked[], since: readonly Worked[], moreSteps: number): Comparison {
  const firsts = new Set(
    new Map(
      [...before, ...since].reverse().map((problem) => [problem.query.toLowerCase(), problem]),
    ).values(),
  );
  const [earlier, later] = [halfOf(before, firsts), halfOf(since, firsts)];
  return {
    earlier,
    later,
    hardened:
      Math.min(before.length, since.length) >= FEWEST_PER_HALF &&
      later.reuse_rate - earlier.reuse_rate >= NOTABLE_SHIFT &&
      earlier.exploration_rate - later.exploration_rate >= NOTABLE_SHIFT,
    slower:
      earlier.steps === null || later.steps === null ? undefined : later.steps > earlier.steps * moreSteps,
  };
}

function ratesOf(problems: readonly Worked[]): z.infer<typeof ratesSchema> {
  const solved = problems.filter(({ outcome }) => outcome === "succeeded");
  const followed = (among: readonly Worked[]): number =>
    among.filter((problem) => problem.followed === true).length;
  return {
    problems: problems.length,
    exploration_rate: solved.length === 0 ? 0 : 1 - followed(solved) / solved.length,
    reuse_rate: problems.length === 0 ? 0 : followed(problems) / problems.length,
  };
}

/**
 * A problem is new if no lesson served it, or it was never asked before. A known problem in new words is quick, and
 * must not hide slow ones of the first sort. Where nothing is new, the repeats are all there is to measure.
 */
function halfOf(problems: readonly Worked[], firsts: ReadonlySet<Worked>): Half {
  const measured = problems.filter(({ steps }) => steps !== null);
  const unserved = measured.filter(({ followed }) => followed !== true);
  const fresh = measured.filter((problem) => problem.followed !== true || firsts.has(problem));
  const means = [fresh.length > 0 ? fresh : measured, unserved.length > 1 ? unserved : []]
    .filter((group) => group.length > 0)
    .map((group) => group.reduce((sum, { steps }) => sum + (steps ?? 0), 0) / group.length);
  return { ...ratesOf(problems), steps: means.length === 0 ? null : Math.max(...means) };
}

function periodsOf(problems: readonly Worked[]): Dogma["periods"] {
  const amount = Math.min(MOST_PERIODS, Math.floor(problems.length / FEWEST_PER_HALF));
  return Array.from({ length: amount }, (_, index) => {
    const period = problems.slice(
      (index * problems.length) / amount,
      ((index + 1) * problems.length) / amount,
    );
    return { from: period[0]?.at ?? "", ...ratesOf(period) };
  });
}

function advice(hardened: boolean, slower: boolean | undefined): string {
  if (!hardened) return "Lessons are not crowding out fresh attempts.";
  if (slower === undefined)
    return "Reuse is rising and exploration falling. Report steps with outcomes, to see whether that costs anything.";
  if (!slower) return "Reuse is rising, and new problems take no more steps than before.";
  return "Lessons are crowding out fresh attempts. Set exploration_share (0.1, say) to withhold them now and then, and narrow the most used ones.";
}

/** Looks for the ways in which a library of lessons goes bad. Without a project, it covers them all. */
export async function reportHealth(context: Context, project_id: string | undefined): Promise<HealthReport> {
  await expireDue(context);
  const all = await context.store.lessons.list({ project_id, status: LESSON_STATUSES });
  const lessons = all.filter((each) => isReleased(each) || ["candidate", "demoted"].includes(each.status));
  const candidates = lessons.filter(({ status }) => status === "candidate");
  const { problems, baseline } = await workedProblems(context, project_id);
  const facts = await context.store.extractions.learnersFacts();
  const report: HealthReport = {
    dogma: findDogma(problems, baseline),
    over_abstraction: [],
    degrading: [],
    stale: lessons.filter(isReleased).flatMap((lesson) => staleness(context, lesson)),
    learners: learnerRecords(
      all,
      facts.filter((each) => project_id === undefined || each.project_id === project_id),
    ),
    queue: {
      pending: candidates.length,
      groups: rankCandidates(candidates).length,
      oldest: candidates.map(({ proposed_at }) => proposed_at).sort()[0] ?? null,
    },
  };
  for (const lesson of lessons) {
    report.over_abstraction.push(...(await overAbstraction(context, lesson)));
    report.degrading.push(...(await degradation(context, lesson)));
  }
  return report;
}

async function overAbstraction(
  context: Context,
  lesson: StoredLesson,
): Promise<HealthReport["over_abstraction"]> {
  if (lesson.sources.length === 0 || lesson.status === "demoted" || isKnownToCover(lesson)) return [];
  const dataset = await recordedDataset(context, lesson);
  const { covered, total } = reportOn(dataset, replayJudge(lesson, dataset));
  if (covered === total) return [];
  const next_step = `It misses ${count(total - covered, "case")} that it came from. \`hardwon evaluate ${lesson.id}\` names them: edit it to fit, or split it.`;
  return [{ ...named(lesson), covered, total, next_step }];
}

/** The gate's own replay stands if today's judge made it, with a case for all that the lesson cites now. */
function isKnownToCover({ sources, evaluations: { recorded } }: StoredLesson): boolean {
  const sessions = new Set(sources.map(({ session_id }) => session_id)).size;
  const failures = sources.filter(({ shows }) => shows === "failure").length;
  const { judge, covered, total } = recorded;
  return isReplayJudge(judge) && covered === total && total >= Math.max(sessions, failures);
}

/** The fall in a version's success, if it has one. */
export async function degradation(
  context: Context,
  lesson: StoredLesson,
): Promise<HealthReport["degrading"]> {
  const decay = lesson.tally.health.deviations === 0 ? undefined : findDecay(await usesOf(context, lesson));
  return decay ? [{ ...named(lesson), ...decay, next_step: againstDecay(lesson, decay) }] : [];
}

function againstDecay({ id, status }: StoredLesson, { changed: [fact] }: Decay): string {
  const cause = fact
    ? `${fact.key} went from ${fact.was} to ${fact.now}: edit its conditions to rule that out`
    : "No recorded fact changed: check its steps and edit them";
  return status === "demoted"
    ? `${cause}. It is demoted meanwhile.`
    : `${cause}, or run \`hardwon rollback ${id}\`.`;
}

function staleness(context: Context, lesson: StoredLesson): HealthReport["stale"] {
  const { age_days } = presentLesson(context, lesson);
  const reasons = doubtsAbout(lesson).map(({ message }) => message);
  const retirement = flagOf(lesson, "retirement_proposed");
  if (retirement) reasons.push(retirement.message);
  if (age_days > FRESH_DAYS) reasons.push(`Nothing has confirmed it for ${count(age_days, "day")}.`);
  const next_step = `If it still holds, run \`hardwon confirm ${lesson.id}\`. If not, edit it or roll it back.`;
  return reasons.length === 0 ? [] : [{ ...named(lesson), reason: reasons.join(" "), next_step }];
}

function named({ id, version, title }: StoredLesson): Pick<StoredLesson, "id" | "version" | "title"> {
  return { id, version, title };
}

const MOST_PROBLEMS = 1000;
const MOST_RUNS = 5000;
const LONGEST_BASELINE = 50;

/**
 * The latest requests for lessons, and the runs recorded before the first of them. Where nobody reported an outcome
 * or steps, recorded runs supply them: the session's or, for a request with no session, one of the same task.
 */
async function workedProblems(
  context: Context,
  project_id: string | undefined,
): Promise<{ problems: Worked[]; baseline: Worked[] }> {
  const { store } = context;
  const asked = await store.exposures.problems({ project_id, limit: MOST_PROBLEMS });
  const sessions = new Set(asked.map(({ session_id }) => session_id));
  const unasked = (await store.runs.changedSince(0, { project_id, limit: MOST_RUNS })).filter(
    ({ session_id }) => !sessions.has(session_id),
  );
  const runsOf = async ({ session_id, receipt, query }: Problem): Promise<RecordedRun[]> => {
    if (session_id !== receipt) return store.runs.bySession(session_id);
    const index = unasked.findIndex(({ task }) => task === query);
    return index < 0 ? [] : unasked.splice(index, 1);
  };

  const recorded = new Map<string, Result>();
  const problems: Worked[] = [];
  for (const problem of asked.filter(({ kind }) => kind === "query")) {
    const { session_id, outcome, steps, followed, offers } = problem;
    if ((outcome === null || steps === null) && !recorded.has(session_id))
      recorded.set(session_id, await resultOf(context, await runsOf(problem)));
    const run = recorded.get(session_id);
    problems.push({
      ...problem,
      outcome: outcome ?? run?.outcome ?? null,
      steps: steps ?? run?.steps ?? null,
      // As in outcome_report, a verdict that says nothing of the lessons shown means that they were followed.
      followed: followed ?? (run?.outcome ? offers.some(({ arm }) => arm === "shown") : null),
    });
  }

  const baseline: Worked[] = [];
  for (const run of unasked
    .filter(({ started_at }) => started_at <= (asked[0]?.at ?? ""))
    .slice(-LONGEST_BASELINE))
    baseline.push({
      query: run.task,
      at: run.started_at,
      followed: false,
      ...(await resultOf(context, [run])),
    });
  return { problems, baseline };
}

type Result = Pick<Problem, "outcome" | "steps">;

async function resultOf({ store }: Context, runs: readonly RecordedRun[]): Promise<Result> {
  const verdict = runs.findLast(({ outcome }) => outcome !== "unknown")?.outcome;
  let steps = 0;
  for (const { id } of runs) steps += (await store.runs.steps(id, {})).length;
  return {
    outcome: verdict === undefined ? null : verdict === "succeeded" ? verdict : "deviated",
    steps: steps || null,
  };
}
