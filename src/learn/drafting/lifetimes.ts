import { DAY } from "../../core/clock.ts";
import type { Cause, Diagnosis } from "../../core/records/case.ts";

const OUTAGE = DAY;

/** A ban is never put to the test while it holds, so one whose cause may pass has to lapse. */
export const LIFETIMES: Partial<Record<Cause, number>> = {
  passing: OUTAGE,
  missing_tool: 14 * DAY,
  missing_module: 14 * DAY,
  missing_file: 14 * DAY,
  missing_variable: 14 * DAY,
};

/**
 * Whether an outage that was last seen `at` that time is over by now. A lesson's lifetime runs from its release, so
 * without this an old transcript would start it afresh. What is missing, unlike an outage, stays so until installed.
 */
export function isOver({ cause }: Diagnosis, at: string, now: Date): boolean {
  return cause === "passing" && Date.parse(at) + OUTAGE < now.getTime();
}
