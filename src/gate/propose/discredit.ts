import type { Context } from "../../core/context.ts";
import { isReleased } from "../../core/records/stored-lesson.ts";
import { atGate } from "../lifecycle/at-gate.ts";
import { withFlag } from "../lifecycle/flags.ts";
import { requeue } from "../lifecycle/transitions.ts";

const REASON = "Runs that it was drawn from have since been judged failed.";

/** Sends a released version back to review, because a later verdict took away what it rested on. */
export function discredit(outer: Context, id: string, version: number): Promise<void> {
  return atGate(outer, async (context) => {
    const lesson = (await context.store.lessons.versions(id)).find((each) => each.version === version);
    // One that has proved itself in use no longer rests on those runs.
    if (!lesson || !isReleased(lesson) || lesson.proven) return;
    await requeue(context, withFlag(lesson, "weak_evidence", REASON), REASON);
  });
}
