import type { Context } from "../../core/context.ts";
import type { Moment } from "../../core/ports/fact-records.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { MemoryKind } from "../../core/records/memory.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";

export interface CurrencyOptions extends Moment {
  filter: OwnerFilter & { kinds?: readonly MemoryKind[] | undefined };
  /** The kinds that the caller asked for. Without episodes among them, facts stay facts. */
  kinds?: readonly MemoryKind[] | undefined;
}

/** Folds each fact into the episode that states it. Pass more results than the limit, and cut afterwards. */
export async function withCurrency<T extends StoredMemory & { score: number }>(
  context: Context,
  results: T[],
  _options: CurrencyOptions,
): Promise<T[]> {
  const ids = new Set(results.map(({ id }) => id));
  const facts = await context.store.facts.of([...ids]);
  const folded = new Set(facts.filter((fact) => ids.has(fact.source_id)).map((fact) => fact.memory_id));
  return results.filter(({ id }) => !folded.has(id));
}
