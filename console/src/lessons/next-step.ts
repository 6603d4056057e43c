import type { Lesson } from "../api/types.ts";

const NAMED_OPERATIONS = /,? with lesson_\w+(?: or lesson_\w+)?| \(hardwon review, or lesson_approve\)/g;

/** Where a lesson stands, without the names of operations: here there is a button for each. */
export function nextStepOf({ next_step }: Pick<Lesson, "next_step">): string {
  return next_step.replace(NAMED_OPERATIONS, "");
}
