import { MINUTE } from "../../core/clock.ts";
import { type Context, inTransaction } from "../../core/context.ts";
import type { Extraction, ExtractionStatus } from "../../core/ports/fact-records.ts";

/**
 * Takes an unfinished extraction for this process, or returns undefined if it is finished or taken.
 * A claim lapses once the model's time must be up, so that a process that was killed holds nothing for long.
 */
export function claimExtraction(context: Context, id: string): Promise<Extraction | undefined> {
  return inTransaction(context, async ({ store, model, now }) => {
    await store.lock(`extraction:${id}`);
    const extraction = await store.extractions.get(id);
    if (!extraction || extraction.status === "done") return undefined;
    if ((extraction.claimed_until ?? "") > now().toISOString()) return undefined;
    const until = new Date(now().getTime() + (model?.timeout_ms ?? MINUTE) + MINUTE);
    await store.extractions.update(id, { claimed_until: until.toISOString() });
    return extraction;
  });
}

export function countByStatus(
  tally: readonly { status: ExtractionStatus; count: number }[],
): Record<ExtractionStatus, number> {
  const counts = { pending: 0, failed: 0, done: 0 };
  for (const { status, count } of tally) counts[status] += count;
  return counts;
}
