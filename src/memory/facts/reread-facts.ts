import type { Context } from "../../core/context.ts";
import type { Fact } from "../../core/records/fact.ts";
import { claimOf } from "./claim-of.ts";
import { readMemory } from "./draw-facts.ts";

const PAGE = 1000;

/**
 * Reads again the sources of the facts that rules drew. One that today's rules don't find, such as an employer in
 * "I joined Planet Fitness", is kept, but no longer outdates another or is outdated.
 */
export async function rereadFacts({ store, settings }: Context): Promise<void> {
  // A sentence that was recorded whole, because it recurs, was never taken apart.
  const facts = (await store.facts.list({})).filter(({ predicate }) => predicate !== "states");
  for (let from = 0; from < facts.length; from += PAGE) {
    const page = facts.slice(from, from + PAGE);
    const ids = new Set(page.flatMap(({ memory_id, source_id }) => [memory_id, source_id]));
    const memories = new Map((await store.memories.get([...ids])).map((memory) => [memory.id, memory]));
    const isMisread = ({ memory_id, source_id, topic, value_key, negated }: Fact): boolean => {
      const source = memories.get(source_id);
      if (!source || memories.get(memory_id)?.origin !== "rule") return false;
      return !readMemory(source, settings)
        .facts.map((stated) => claimOf(stated, { vocabulary: settings.vocabulary, user_id: source.user_id }))
        .some((claim) => claim.topic === topic && claim.value_key === value_key && claim.negated === negated);
    };
    await store.facts.setHolds(
      page.filter(isMisread).map(({ memory_id }) => memory_id),
      "unknown",
    );
  }
}
