import { writtenTrigger } from "../../advice/index.ts";
import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { LessonMark } from "../../core/records/delivery.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { findLesson, type LessonReference } from "../lessons/find-lesson.ts";
import { RELEASED } from "../rules/release-policy.ts";
import { atGate, logStep } from "./at-gate.ts";
import { expireDue } from "./expire-due.ts";

const ACTIONS = {
  pinned: { on: "lesson_pinned", off: "lesson_unpinned" },
  enforced: { on: "lesson_enforced", off: "lesson_unenforced" },
};

export interface Marking {
  mark: LessonMark["mark"];
  on: boolean;
  reason?: string | undefined;
}

/** Sets or clears a maintainer's mark, and audits it. Only a released version can be marked: else it is `conflict`. */
export function markLesson(
  outer: Context,
  reference: LessonReference,
  { mark, on, reason }: Marking,
): Promise<StoredLesson> {
  return atGate(outer, async (context) => {
    await expireDue(context);
    const lesson = await findLesson(context, reference, RELEASED);
    const { id: lesson_id, version } = lesson;
    if (on) {
      refuseUnfit(lesson, mark);
      await context.store.deliveries.mark(
        mark === "pinned" ? { mark, lesson_id } : { mark, lesson_id, version },
      );
    } else await context.store.deliveries.unmark(lesson_id, mark);
    await logStep(context, ACTIONS[mark][on ? "on" : "off"], lesson, { reason });
    return lesson;
  });
}

function refuseUnfit(lesson: StoredLesson, mark: LessonMark["mark"]): void {
  const { id, version, status } = lesson;
  if (!isReleased(lesson)) {
    throw new HardwonError(
      "conflict",
      `${id} v${version} is ${status}, and only a released lesson can be ${mark}.`,
      "Approve it first.",
    );
  }
  if (mark === "enforced" && (lesson.trigger ?? writtenTrigger(lesson)).calls.length === 0) {
    throw new HardwonError(
      "conflict",
      `${id} speaks against no call, so there is nothing to deny.`,
      "Write it as a rule or a taboo that quotes the command, as in: Never run `git push --force`.",
    );
  }
}
