import { type Context, inTransaction } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { StatedFact } from "../../core/records/fact.ts";
import type { MemoryState, Origin } from "../../core/records/memory.ts";
import { appendMemories } from "../append-memories.ts";
import { claimOf } from "./claim-of.ts";
import { drawFacts } from "./draw-facts.ts";

export interface FactEntry {
  source: StoredMemory;
  facts: readonly StatedFact[];
}

/** Records each fact as a memory of kind `fact` that is derived from its source. */
export async function recordFacts(
  context: Context,
  entries: readonly FactEntry[],
  { origin, state = "visible" }: { origin: Origin; state?: MemoryState | undefined },
): Promise<StoredMemory[]> {
  const found = entries.flatMap(({ source, facts }) =>
    facts.map((fact) => ({ source, claim: claimOf(fact) })),
  );
  if (found.length === 0) return [];
  return inTransaction(context, (inner) =>
    appendMemories(
      inner,
      found.map(({ source, claim }) => ({
        ...source,
        id: undefined,
        kind: "fact",
        text: `${claim.entity} ${claim.predicate}: ${claim.value}`,
        origin,
        state,
        derived_from: [source.id],
      })),
    ),
  );
}

/** Records what the rules read in these memories. */
export function drawAndRecordFacts(
  context: Context,
  sources: readonly StoredMemory[],
): Promise<StoredMemory[]> {
  const entries = sources.map((source) => ({ source, facts: drawFacts(source.text) }));
  return recordFacts(context, entries, { origin: "rule" });
}
