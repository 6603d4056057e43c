import type { Context } from "../core/context.ts";
import type { StoredMemory } from "../core/ports/memory-records.ts";
import type { StatedFact } from "../core/records/fact.ts";
import { groundFact, nearestSource } from "./extraction/ground-fact.ts";
import { recordScreened } from "./extraction/record-screened.ts";
import { dangerOf } from "./extraction/screen-fact.ts";
import { limitWrite } from "./limit-write.ts";
import { originOf } from "./retain-drafts.ts";

/**
 * Records the caller's own facts, each against the message that comes nearest to stating it. They need no quote,
 * but an agent's are a model's words, so they may be neither unsafe nor rules. Returns the visible ones.
 */
export async function recordGivenFacts(
  context: Context,
  memories: readonly StoredMemory[],
  facts: readonly StatedFact[],
): Promise<StoredMemory[]> {
  if (facts.length === 0) return [];
  const origin = originOf(context.actor);
  const screened = facts.map((stated) => {
    const grounding = groundFact(stated, memories);
    const source = grounding?.source ?? (nearestSource(stated, memories) as StoredMemory);
    const objection = origin === "model" ? dangerOf({ ...stated, quote: grounding?.quote }) : undefined;
    return { source, fact: stated, objection };
  });
  limitWrite(
    "facts",
    "items",
    screened.map(({ source }) => source.metadata),
  );
  const recorded = await recordScreened(context, screened, { origin });
  return recorded.filter(({ state }) => state === "visible");
}
