import type { Context } from "../../core/context.ts";
import { diagnoseLessons } from "./diagnose-lessons.ts";
import { diagnoseMemories, NEVER_STORED } from "./diagnose-memories.ts";
import type { Complaint, Verdict } from "./verdict.ts";

/** A lesson that plainly should have come explains a miss best, then a memory, and then a lesson that might have. */
export async function findFault(context: Context, complaint: Complaint): Promise<Verdict> {
  const { direct, possible } = await diagnoseLessons(context, complaint);
  if (direct) return direct;
  const stored = await diagnoseMemories(context, complaint);
  const unexplained =
    stored === NEVER_STORED || (stored.layer === "storage" && possible?.layer === "experience");
  return unexplained && possible ? possible : stored;
}
