import type { Context } from "../../core/context.ts";
import { isReleased } from "../../core/records/stored-lesson.ts";
import { atGate } from "../lifecycle/at-gate.ts";
import { withFlag } from "../lifecycle/flags.ts";
import { requeue } from "../lifecycle/transitions.ts";

/** Sends a released version back to review, because later evidence took away what it rested on. */
export function discredit(outer: Context, id: string, version: number, reason: string): Promise<void> {
  return atGate(outer, async (context) => {
    const lesson = (await context.store.lessons.versions(id)).find((each) => each.version === version);
    // One that has proved itself in use no longer rests on where it came from.
    if (!lesson || !isReleased(lesson) || lesson.proven) return;
    await requeue(context, withFlag(lesson, "weak_evidence", reason), reason);
  });
}
