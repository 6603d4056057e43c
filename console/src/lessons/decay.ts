import type { OutputOf } from "../api/types.ts";
import { date, percent } from "../parts/format.ts";

export type Decay = OutputOf<"health_report">["degrading"][number];

/** How a lesson's success fell, and what to do about it. */
export function describeDecay({ success_before, success_since, since, changed }: Decay): string {
  const fall = `Success fell from ${percent(success_before)} to ${percent(success_since)} on ${date(since)}`;
  const changes = changed.map(({ key, was, now }) => `\`${key}\` went from ${was} to ${now}`);
  return changes.length === 0
    ? `${fall}. No recorded fact changed, so check its steps, or roll it back.`
    : `${fall}, as ${changes.join(" and ")}. Rule that out in its conditions, or roll it back.`;
}
