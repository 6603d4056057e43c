import type { Policy } from "../../core/actor.ts";
import type { LessonStatus } from "../../core/records/lesson.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";

export const RELEASED = ["canary", "active"] as const satisfies LessonStatus[];

const TURNED_DOWN: readonly LessonStatus[] = ["rejected", "rolled_back", "demoted"];
const DISPUTES = ["unproven", "evidence_lost", "failed_evaluation"];

/** Whether the rules drew it straight from recorded runs. */
export function isDerived({ origin, narrows }: Pick<StoredLesson, "origin" | "narrows">): boolean {
  return origin === "rule" && !narrows;
}

/** Rules, skills, patches and shared lessons reach too far for outcomes alone to release or promote them. */
export function needsMaintainer({ kind, project_id }: Pick<StoredLesson, "kind" | "project_id">): boolean {
  return project_id === null || kind === "rule" || kind === "skill" || kind === "patch";
}

/** The names of the checks that stand in the way of any release. */
export function failedChecks({ checks }: Pick<StoredLesson, "checks">): string[] {
  return Object.entries(checks).flatMap(([name, check]) => (check.verdict === "failed" ? [name] : []));
}

/**
 * Why a candidate may not enter its canary unreviewed, in words for its reviewer. Once any version was written by
 * someone else, turned down or flagged, the rules no longer get to overrule that by deriving it again.
 */
export function reasonToWait(
  candidate: StoredLesson,
  versions: readonly StoredLesson[],
  policy: Policy,
): string | undefined {
  const { kind, project_id, checks, flags } = candidate;
  const harm = flags.find(({ code }) => code === "harm");
  const [failed] = failedChecks(candidate);
  if (harm) return harm.quote === undefined ? harm.message : `${harm.quote}.`;
  if (failed) return `It failed the ${failed} check.`;
  if (candidate.narrows) return "It narrows the conditions of a released lesson.";
  if (!isDerived(candidate))
    return `${candidate.origin === "person" ? "A person" : "A model"} wrote it, and only what was derived from recorded runs releases itself.`;
  if (project_id === null) return "It would reach every project.";
  if (needsMaintainer(candidate)) return `Only a maintainer releases a ${kind}.`;
  if (policy === "team") return "Under the team policy, every lesson waits.";
  if (Object.values(checks).some(({ verdict }) => verdict !== "passed")) return "No recorded case tests it.";
  if (flags[0]) return flags[0].message;
  return versions.every(isUndisputed)
    ? undefined
    : "A version of it was edited, turned down or put in doubt.";
}

function isUndisputed(version: StoredLesson): boolean {
  const { status, flags } = version;
  return (
    isDerived(version) && !TURNED_DOWN.includes(status) && !flags.some(({ code }) => DISPUTES.includes(code))
  );
}
