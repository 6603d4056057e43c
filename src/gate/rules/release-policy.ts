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
 * Whether a candidate enters its canary unreviewed. Once any version was written by someone else, turned down
 * or flagged, the rules no longer get to overrule that by deriving it again.
 */
export function releasesItself(
  candidate: StoredLesson,
  versions: readonly StoredLesson[],
  policy: Policy,
): boolean {
  return (
    policy === "solo" &&
    candidate.status === "candidate" &&
    !needsMaintainer(candidate) &&
    Object.values(candidate.checks).every((check) => check.verdict === "passed") &&
    candidate.flags.length === 0 &&
    [candidate, ...versions].every(isUndisputed)
  );
}

function isUndisputed(version: StoredLesson): boolean {
  const { status, flags } = version;
  return (
    isDerived(version) && !TURNED_DOWN.includes(status) && !flags.some(({ code }) => DISPUTES.includes(code))
  );
}
