import { fits } from "../../calls/index.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import { plainName } from "../../text/index.ts";
import { areFlukes } from "../cases/evidence.ts";
import { hasSucceeded, type JudgedRun } from "./judged-runs.ts";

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
