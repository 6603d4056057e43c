import { type Attempt, type Invocation, purposeOf, tokensOf } from "../../../calls/index.ts";
import type { CallPattern } from "../../../core/records/lesson-content.ts";
import {
  common,
  isGiven,
  isRepeatable,
  isRoutine,
  type JudgedRun,
  jobOf,
  RECURRING,
  sessionsOf,
} from "../../../memory/index.ts";
import { casesOfRun } from "../../cases/cases-of-run.ts";

/** One way of doing a class of task: the runs that took it, and each step as every one of them made it. */
export interface Way {
  runs: JudgedRun[];
  steps: Attempt[][];
}

const MOST_STEPS = 12;

/**
 * The ways in which these runs succeeded, the best trodden first. A run that shares only the lesser part of the
 * others' steps is split off, since the steps that all of them share would be too few to do the task.
 */
export function waysOf(successes: readonly JudgedRun[]): Way[] {
  const jobs = new Map(
    successes.map((run) => [run, workedIn(run).map(({ invocation }) => jobOf(invocation))]),
  );
  const jobsOf = (run: JudgedRun): string[] => jobs.get(run) ?? [];
  const pairs = successes.flatMap((one, index) => successes.slice(index + 1).map((other) => [one, other]));
  const cores = new Map(
    pairs.map((pair) => common(pair.map(jobsOf))).map((core) => [core.toSorted().join(), core]),
  );
  const candidates = [...cores.values()]
    .map((core) => ({
      core,
      runs: successes.filter((run) => core.every((job) => jobsOf(run).includes(job))),
    }))
    .filter(({ runs }) => sessionsOf(runs) >= RECURRING);
  const longest = Math.max(...candidates.map(({ core }) => core.length));
  const [best] = candidates
    .filter(({ core }) => core.length > longest / 2)
    .sort((a, b) => b.runs.length - a.runs.length);
  if (!best) return [];
  const way = wayOf(best.runs);
  const others = waysOf(successes.filter((run) => !best.runs.includes(run)));
  return isWorthTelling(beyondFixes(way)) ? [way, ...others] : others;
}

/** The steps that all of `runs` share, in their usual order. */
export function wayOf(runs: JudgedRun[]): Way {
  const made = runs.map(workedIn);
  const [shortest = []] = made.toSorted((a, b) => a.length - b.length);
  const taken = new Set<Attempt>();
  const steps: Attempt[][] = [];
  for (const model of shortest) {
    const step = made.flatMap(
      (attempts) =>
        closest(
          model,
          attempts.filter((one) => !taken.has(one)),
        ) ?? [],
    );
    if (step.length < runs.length) continue;
    for (const attempt of step) taken.add(attempt);
    steps.push(step);
  }
  const place = (step: Attempt[]): number =>
    step.reduce(
      (sum, attempt, index) => sum + (made[index] ?? []).filter((one) => taken.has(one)).indexOf(attempt),
      0,
    );
  return { runs, steps: steps.sort((a, b) => place(a) - place(b)) };
}

/** The calls that take each step. */
export function patternsOf({ steps }: Way): CallPattern[] {
  return steps.flatMap((step) => {
    const [first] = step;
    if (!first || first.role === "edits") return [];
    const has = common(step.map(({ invocation }) => operandsOf(invocation)));
    return [{ program: first.invocation.program, has, lacks: [] }];
  });
}

/**
 * "Edit something, then run the tests" describes every task, so a way needs a step of its own. Routine steps will do
 * when they are the whole of the work, or when there are several and a caller has named the class.
 */
function isWorthTelling({ runs, steps }: Way): boolean {
  const invocations = steps.flatMap(([first]) => first?.invocation ?? []);
  const isNamed = runs.some(({ subject }) => isGiven(subject));
  const jobs = new Set(invocations.map(jobOf));
  if (jobs.size < (isNamed ? 1 : 2) || steps.length > MOST_STEPS * (isNamed ? 3 : 1)) return false;
  const isAllTheWork = runs.every(({ attempts }) =>
    attempts.every(({ role, invocation }) => role !== "edits" || jobs.has(jobOf(invocation))),
  );
  const doesSomething = steps.some(([first]) => first?.role === "runs");
  const isOwn = (invocation: Invocation): boolean =>
    !isRoutine(invocation) && (isAllTheWork || purposeOf(invocation) !== "install");
  if (invocations.some(isOwn)) return true;
  if (isNamed) return isAllTheWork || (doesSomething && jobs.size > 1);
  return isAllTheWork && invocations.some((invocation) => purposeOf(invocation) === "build");
}

/** The steps that got past an error make a lesson about that error. A class that nobody named needs more than those. */
function beyondFixes({ runs, steps }: Way): Way {
  if (runs.some(({ subject }) => isGiven(subject))) return { runs, steps };
  const fixes = runs
    .flatMap(({ run, attempts }) => casesOfRun(run, attempts))
    .flatMap((one) => (one.topic !== null && one.fix) || []);
  const fixing = new Set(
    fixes.flatMap((fix) => [fix.memory_id, ...fix.parts.map(({ memory_id }) => memory_id)]),
  );
  return {
    runs,
    steps: steps.filter((step) => step.filter((one) => fixing.has(one.step.memory_id)).length < RECURRING),
  };
}

/** The attempts that worked. Of the same one made again, only the last counts. */
function workedIn({ attempts }: JudgedRun): Attempt[] {
  const worked = attempts.filter((attempt) => attempt.status === "worked" && isRepeatable(attempt));
  const said = worked.map(({ role, invocation }) =>
    role === "edits" ? jobOf(invocation) : [invocation.program, ...operandsOf(invocation)].join(" "),
  );
  return worked.filter((_, index) => said.lastIndexOf(said[index] ?? "") === index);
}

function closest({ invocation }: Attempt, attempts: readonly Attempt[]): Attempt | undefined {
  const own = operandsOf(invocation);
  const shared = (other: Attempt): number => common([own, operandsOf(other.invocation)]).length;
  return attempts
    .filter((other) => jobOf(other.invocation) === jobOf(invocation))
    .sort((a, b) => shared(b) - shared(a))[0];
}

function operandsOf(invocation: Invocation): string[] {
  return tokensOf({ ...invocation, folder: undefined }).slice(1);
}
