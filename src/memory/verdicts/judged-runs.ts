import { type Attempt, attemptsOf } from "../../calls/index.ts";
import type { Context } from "../../core/context.ts";
import type { Verdict } from "../../core/records/case.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { Source } from "../../core/records/lesson-content.ts";
import type { RecordedRun, RecordedStep } from "../../core/records/run.ts";
import { keysNamedIn } from "../cases/keys-named-in.ts";
import { environmentOf } from "../cases/situate.ts";

/** A verdict with the run that it is on. */
export interface JudgedRun extends Verdict {
  run: RecordedRun;
  environment: Environment;
  steps: RecordedStep[];
  attempts: Attempt[];
}

/** A lesson is drafted from this many of the newest verdicts on its subject, so the work stays bounded. */
export const MOST_VERDICTS = 60;

export async function judgedRuns({ store }: Context, verdicts: readonly Verdict[]): Promise<JudgedRun[]> {
  const runs = new Map(
    (await store.runs.get(verdicts.map(({ run_id }) => run_id))).map((run) => [run.id, run]),
  );
  const judged: JudgedRun[] = [];
  for (const verdict of verdicts) {
    const run = runs.get(verdict.run_id);
    if (!run?.task) continue;
    const steps = await store.runs.steps(run.id);
    judged.push({ ...verdict, run, environment: environmentOf(run), steps, attempts: attemptsOf(steps) });
  }
  return judged;
}

export function hasSucceeded({ outcome }: Verdict): boolean {
  return outcome === "succeeded";
}

export function environmentsOf(runs: readonly JudgedRun[]): Environment[] {
  return runs.map(({ environment }) => environment);
}

/** The keys that the runs' tasks, approaches and steps speak of. `more` is other text of the lesson. */
export function keysInvolved(runs: readonly JudgedRun[], more: readonly string[]): string[] {
  return runs.flatMap(({ run, environment }) =>
    keysNamedIn([run.task.slice(0, 300), run.approach ?? "", ...more], environment),
  );
}

/** A run's task, and those of its steps that the lesson draws on. */
export function sourcesOf(judged: JudgedRun, drawnOn: readonly RecordedStep[]): Source[] {
  const { session_id, memory_id } = judged;
  const steps = drawnOn.filter((step) => judged.steps.includes(step)).map((step) => step.memory_id);
  const shows = hasSucceeded(judged) ? "success" : "failure";
  return [...new Set([memory_id, ...steps])].map((id) => ({ session_id, memory_id: id, shows }));
}
