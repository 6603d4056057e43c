import { type Attempt, attemptsOf, fits } from "../../calls/index.ts";
import type { StoreReader } from "../../core/ports/store.ts";
import type { Verdict } from "../../core/records/case.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { LessonContent, Source } from "../../core/records/lesson-content.ts";
import type { RecordedRun, RecordedStep } from "../../core/records/run.ts";
import { plainName } from "../../text/index.ts";
import { areFlukes, environmentOf } from "../cases/evidence.ts";
import { keysNamedIn } from "../cases/keys-named-in.ts";

/** A verdict with the run that it is on. */
export interface JudgedRun extends Verdict {
  run: RecordedRun;
  environment: Environment;
  steps: RecordedStep[];
  attempts: Attempt[];
}

/** A lesson is drafted from this many of the newest verdicts on its subject, so the work stays bounded. */
export const MOST_VERDICTS = 60;

export async function judgedRuns(
  { store }: { store: StoreReader },
  verdicts: readonly Verdict[],
): Promise<JudgedRun[]> {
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

/**
 * The runs that speak against a lesson drawn from `sources`: those that took a playbook's steps and failed, or a
 * taboo's approach and succeeded. Exceptions in at most a tenth of the sessions are flukes, and are left out.
 */
export function counterRuns(
  lesson: Pick<LessonContent, "kind" | "trigger">,
  sources: readonly JudgedRun[],
  all: readonly JudgedRun[],
): JudgedRun[] {
  const against = all.filter((other) =>
    lesson.kind === "taboo"
      ? hasSucceeded(other) && !isOvertaken(other, sources)
      : !hasSucceeded(other) && tookTheSteps(other, lesson, sources) && !isPast(other, sources),
  );
  return areFlukes(against, sources) ? [] : against;
}

function tookTheSteps(
  other: JudgedRun,
  { trigger }: Pick<LessonContent, "trigger">,
  sources: readonly JudgedRun[],
): boolean {
  const approaches = new Set(sources.map(({ run }) => plainName(run.approach ?? "")));
  const approach = plainName(other.run.approach ?? "");
  if (approach !== "" && approaches.size === 1 && !approaches.has("")) return approaches.has(approach);
  const steps = trigger?.remedies ?? [];
  return (
    steps.length > 0 && steps.every((step) => other.attempts.some(({ invocation }) => fits(step, invocation)))
  );
}

/** What failed before a project's first success was another state of affairs. */
function isPast(other: JudgedRun, sources: readonly JudgedRun[]): boolean {
  return other.at < (sources.find(({ project_id }) => project_id === other.project_id)?.at ?? "");
}

/** An approach that seemed to work, and was undone later, did not work. */
function isOvertaken(other: JudgedRun, sources: readonly JudgedRun[]): boolean {
  return sources.some(
    ({ project_id, outcome, at }) =>
      project_id === other.project_id && outcome !== "failed" && at >= other.at,
  );
}
