import type { Context } from "../core/context.ts";
import type { StoredMemory } from "../core/ports/memory-records.ts";
import type { StatedFact } from "../core/records/fact.ts";
import { recordFacts } from "./facts/record-facts.ts";
import { originOf } from "./retain-drafts.ts";

export function recordGivenFacts(
  context: Context,
  memories: StoredMemory[],
  facts: StatedFact[],
): Promise<StoredMemory[]> {
  const source = memories.at(-1);
  if (!source || facts.length === 0) return Promise.resolve([]);
  return recordFacts(context, [{ source, facts }], { origin: originOf(context.actor) });
}
