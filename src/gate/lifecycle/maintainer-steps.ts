import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { LessonStatus } from "../../core/records/lesson.ts";
import { DOUBTS } from "../../core/records/lesson-view.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { findLesson, type LessonReference } from "../lessons/find-lesson.ts";
import { nextStep } from "../lessons/next-step.ts";
import { failedChecks, RELEASED } from "../rules/release-policy.ts";
import { atGate, takeStep } from "./at-gate.ts";
import { expireDue } from "./expire-due.ts";
import { flagOf, withoutFlags } from "./flags.ts";
import { closeBranch, openBranch } from "./patch-branch.ts";
import { activate, enterCanary, requeue, rollBack, withdraw } from "./transitions.ts";

export interface StepRequest extends LessonReference {
  reason?: string | undefined;
  /** Promote before any exposure. */
  force?: boolean | undefined;
  /** Release one's own proposal under `team`. */
  override?: boolean | undefined;
  /** The repository in which a patch gets its branch. */
  cwd?: string | undefined;
}

type Move = (context: Context, lesson: StoredLesson, request: StepRequest) => Promise<StoredLesson>;
export type MaintainerStep = (context: Context, request: StepRequest) => Promise<StoredLesson>;

export const approve = step("approved", ["candidate"], release("lesson_approved"));
export const restore = step("restored", ["rolled_back", "demoted", "expired"], release("lesson_restored"));

export const reject = step("rejected", ["candidate"], async (context, lesson, { reason }) => {
  await requeueOvertaken(context, lesson);
  return withdraw(context, lesson, "rejected", reason);
});

export const revert = step("rolled back", RELEASED, async (context, lesson, { reason }) =>
  closeBranch(context, await rollBack(context, lesson, reason)),
);

export const promote = step("promoted", ["canary"], async (context, lesson, { force, reason }) => {
  const { successes, deviations } = lesson.tally.health;
  const shown = await context.store.exposures.count({ release_id: `${lesson.release_id}`, arm: "shown" });
  const forced = shown + successes + deviations === 0;
  if (forced && !force) {
    const hint = "Let a session use it first, or pass force with a reason.";
    throw new HardwonError("conflict", `No session has seen ${lesson.id} in its canary yet.`, hint);
  }
  if (forced) needReason("force", reason);
  return activate(context, lesson, { proven: flagOf(lesson, "ready") !== undefined, forced, reason });
});

/** Says that a released lesson which was queued for a re-check still holds. */
export const confirm = step("confirmed", RELEASED, (context, lesson, { reason }) => {
  const confirmed = withoutFlags(lesson, ...DOUBTS, "retirement_proposed");
  return takeStep(
    context,
    "lesson_confirmed",
    { ...confirmed, verified_at: context.now().toISOString() },
    { reason },
  );
});

/** A step that only a maintainer takes, and only from one of the statuses `from`. */
function step(done: string, from: readonly LessonStatus[], move: Move): MaintainerStep {
  return async (context, request) => {
    if (context.actor.role !== "maintainer") {
      throw new HardwonError(
        "forbidden",
        `A lesson can only be ${done} by a maintainer.`,
        "Ask a maintainer to do it.",
      );
    }
    await expireDue(context);
    return atGate(context, async (inner) => {
      const lesson = await findLesson(inner, request, from);
      if (from.includes(lesson.status)) return move(inner, lesson, request);
      const state = flagOf(lesson, "out_of_date") ? "out of date" : lesson.status;
      throw new HardwonError(
        "conflict",
        `${lesson.id} version ${lesson.version} is ${state}, and must be ${from.join(" or ")} to be ${done}.`,
        nextStep(lesson, inner.policy),
      );
    });
  };
}

function release(action: string): Move {
  return async (context, lesson, { reason, override, cwd }) => {
    refuseFailedChecks(lesson);
    const own = isOwnProposal(context, lesson);
    if (own && !override) {
      const hint = "Ask another maintainer, or pass override with a reason, which is audited.";
      throw new HardwonError(
        "forbidden",
        `${context.actor.name} proposed ${lesson.id}, and the policy is team.`,
        hint,
      );
    }
    if (own) needReason("override", reason);
    const canary = await enterCanary(context, action, lesson, { reason, ...(own && { override: true }) });
    return lesson.kind === "patch" ? openBranch(context, canary, cwd) : canary;
  };
}

/**
 * Rejecting an edit brings back the candidate that it replaced. An agent's chain of edits goes as a whole, so that
 * it can't bury someone else's candidate.
 */
async function requeueOvertaken(context: Context, rejected: StoredLesson): Promise<void> {
  const versions = await context.store.lessons.versions(rejected.id);
  let edit: StoredLesson | undefined = rejected;
  const replacedBy = ({ based_on }: StoredLesson): StoredLesson | undefined =>
    versions.find((each) => each.version === based_on && flagOf(each, "out_of_date"));
  if (rejected.origin === "person") edit = replacedBy(rejected);
  else while (edit?.origin === "model") edit = replacedBy(edit);
  if (!edit || edit === rejected) return;
  const { proposed_at } = edit;
  const isOvertaken = versions.some(
    (other) => isReleased(other) && `${other.released_at}` >= proposed_at && other.version !== edit.based_on,
  );
  if (isOvertaken) return;
  await requeue(context, withoutFlags(edit, "out_of_date"), "the edit that replaced it was rejected");
}

function refuseFailedChecks(lesson: StoredLesson): void {
  const failed = failedChecks(lesson);
  if (failed.length === 0) return;
  const finding = Object.values(lesson.checks).find((check) => check.verdict === "failed")?.findings[0];
  throw new HardwonError(
    "conflict",
    `${lesson.id} failed the ${failed.join(" and ")} check. ${finding?.message ?? ""}`.trim(),
    "Edit it, or reject it. lesson_get shows the findings.",
  );
}

/** An embedded caller is named after its role, which says nothing about whether two of them are one person. */
function isOwnProposal({ policy, actor }: Context, lesson: StoredLesson): boolean {
  const own = actor.name !== actor.role && actor.name === lesson.proposed_by && lesson.origin !== "rule";
  return own && policy === "team" && lesson.release_id === null;
}

function needReason(field: string, reason: string | undefined): void {
  if (reason !== undefined) return;
  throw new HardwonError("invalid_input", `reason: required with ${field}.`, "Say why, for the audit log.");
}
