import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { withCurrency } from "../facts/with-currency.ts";

/** The same memories in the same order, with `outdated` set as recall would set it. */
export async function markOutdated(
  context: Context,
  memories: readonly StoredMemory[],
  filter: OwnerFilter,
): Promise<StoredMemory[]> {
  const outdated = new Set<string>();
  // Kind by kind, so that no fact is folded into its episode.
  for (const kind of new Set(memories.map((memory) => memory.kind))) {
    const ofKind = memories
      .filter((memory) => memory.kind === kind)
      .map((memory) => ({ score: 1, ...memory }));
    for (const memory of await withCurrency(context, ofKind, { filter, kinds: [kind] })) {
      if (memory.outdated) outdated.add(memory.id);
    }
  }
  return memories.map((memory) => ({ ...memory, outdated: outdated.has(memory.id) }));
}
