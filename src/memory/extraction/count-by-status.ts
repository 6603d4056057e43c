import type { ExtractionStatus } from "../../core/ports/fact-records.ts";

export function countByStatus(
  tally: readonly { status: ExtractionStatus; count: number }[],
): Record<ExtractionStatus, number> {
  const counts = { pending: 0, failed: 0, done: 0 };
  for (const { status, count } of tally) counts[status] += count;
  return counts;
}
