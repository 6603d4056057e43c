import type { Policy } from "../../core/actor.ts";
import { doubtsAbout } from "../../core/records/lesson-view.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { percent } from "../../core/wording.ts";
import { flagOf } from "../lifecycle/flags.ts";
import { SUCCESSES_TO_PROMOTE } from "../rules/decide.ts";
import { failedChecks, needsMaintainer } from "../rules/release-policy.ts";

/** Where a version stands, and what moves it on. It never quotes the lesson, so anyone may be shown it. */
export function nextStep(lesson: StoredLesson, policy: Policy): string {
  const recheck =
    isReleased(lesson) && doubtsAbout(lesson).length > 0
      ? " It is queued for a re-check: see its flags."
      : "";
  return `${describeStatus(lesson, policy)}${recheck}`;
}

function describeStatus(lesson: StoredLesson, policy: Policy): string {
  const restore = "A maintainer can bring it back with lesson_restore.";
  switch (lesson.status) {
    case "candidate":
      return describeCandidate(lesson);
    case "canary":
      return describeCanary(lesson, policy);
    case "active":
      if (doubtsAbout(lesson).length > 0) return "Active, but in doubt.";
      return lesson.proven ? "Active, and proven by its outcomes." : "Active: approved, not proven.";
    case "rejected":
      return lesson.checks.security.verdict === "failed"
        ? "Rejected by the security check. Fix what it found, and propose it again."
        : "Rejected by a maintainer. It takes new evidence or new wording to propose it again.";
    case "expired":
      return `Expired. Fresh evidence renews it. ${restore}`;
    case "demoted":
      return `Demoted: ${flagOf(lesson, "withdrawn")?.message ?? "it stopped working"}. ${restore}`;
    case "rolled_back":
      return `Rolled back. ${restore}`;
    case "superseded":
      return flagOf(lesson, "out_of_date")?.message ?? "Superseded by another version.";
  }
}

function describeCandidate(lesson: StoredLesson): string {
  const failed = failedChecks(lesson);
  if (failed.length > 0) {
    return `It failed the ${failed.join(" and ")} check, so it can't be approved. Edit it or reject it.`;
  }
  const setbacks = (["rechecked", "harm", "weak_evidence", "unproven", "contradicted"] as const).flatMap(
    (code) => flagOf(lesson, code) ?? [],
  );
  const untested = lesson.checks.evaluation.verdict === "insufficient" ? " No recorded case tests it." : "";
  return `${setbacks.map(({ message }) => `${message} `).join("")}Waiting for a maintainer to approve it, in \`hardwon review\` or with lesson_approve.${untested}`;
}

function describeCanary(lesson: StoredLesson, policy: Policy): string {
  const asked = flagOf(lesson, "ready") ?? flagOf(lesson, "undecided");
  if (asked) return `${asked.message} A maintainer decides, with lesson_promote or lesson_rollback.`;
  const progress =
    policy === "team"
      ? `On trial in ${percent(lesson.canary_share)} of sessions, against a holdout`
      : `On trial, with ${lesson.tally.verified_successes} of ${SUCCESSES_TO_PROMOTE} verified successes`;
  return `${progress}. ${needsMaintainer(lesson) ? "Only a maintainer makes it active, with lesson_promote." : "It becomes active once proven."}`;
}
