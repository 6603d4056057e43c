import type { Context } from "../../core/context.ts";
import { atGate, takeStep } from "./at-gate.ts";
import { withFlag } from "./flags.ts";

/** Asks a maintainer to take a version out of use. Until one decides, agents get it as before. */
export function proposeRetirement(
  outer: Context,
  id: string,
  version: number,
  reason: string,
): Promise<void> {
  return atGate(outer, async (context) => {
    const lesson = await context.store.lessons.get(id, version);
    if (!lesson) return;
    const flagged = withFlag(lesson, "retirement_proposed", `A model proposes to retire it. ${reason}`);
    await takeStep(context, "lesson_retirement_proposed", flagged, { reason });
  });
}
