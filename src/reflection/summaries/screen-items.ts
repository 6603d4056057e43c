import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Anchor } from "../../core/records/summary.ts";
import { reviewText } from "../../screening/review-text.ts";

/**
 * Drops, with a warning, each item drawn from `sources` that misquotes them or is unsafe to hand to an agent.
 * Items from other memories were screened when those were read.
 */
export function screenItems<Item extends { text: string; anchors: Anchor[] }>(
  context: Context,
  items: readonly Item[],
  sources: readonly StoredMemory[],
): Item[] {
  const texts = new Map(sources.map(({ id, text }) => [id, quoteTest(text)]));
  return items.filter(({ text, anchors }) =>
    anchors.every(({ memory_id, quote }) => {
      const holds = texts.get(memory_id);
      if (holds === undefined) return true;
      if (quote === "" || !holds(quote)) {
        context.warn({
          code: "anchor_not_found",
          message: `Dropped an item whose quote is not in ${memory_id}.`,
        });
        return false;
      }
      const [finding] = reviewText(text.includes(quote) ? text : `${text}\n${quote}`);
      if (!finding) return true;
      context.warn({
        code: "summary_item_withheld",
        message: `Left out an item from ${memory_id} that failed the security check (${finding.code}).`,
      });
      return false;
    }),
  );
}

/** Quotes mostly come in the text's own order, so each search starts where the last one ended. */
function quoteTest(text: string): (quote: string) => boolean {
  let from = 0;
  return (quote) => {
    const ahead = text.indexOf(quote, from);
    from = ahead >= 0 ? ahead : text.indexOf(quote);
    return from >= 0;
  };
}
