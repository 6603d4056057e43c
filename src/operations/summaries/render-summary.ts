import type { SessionSummary } from "../../core/records/summary.ts";
import { describeSummary } from "../../memory/index.ts";
import { frame } from "../../screening/index.ts";

export function renderSummary({ session_id, version, summary, needs_rebuild }: SessionSummary): string {
  const label = `unreviewed summary of session ${session_id}, version ${version}${needs_rebuild ? ", needs a rebuild" : ""}`;
  return frame(label, describeSummary(summary) || "Nothing of note was found.");
}
