import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import { excerpt } from "../../core/wording.ts";
import { propose } from "../../gate/index.ts";
import { isPlainOrder } from "../../screening/index.ts";

const LONGEST_TITLE = 120;
const SECOND_SENTENCE = /[.!?]\s|\n/;

/**
 * For a write that a model labelled as facts: a text that is nothing but an order is kept out of recall, and waits
 * at the gate as a rule. A user's own wishes are nobody else's rule, so those are left as they are.
 */
export async function holdOrders(context: Context, memories: readonly StoredMemory[]): Promise<void> {
  for (const { id, text, origin, user_id, project_id } of memories) {
    const order = text.trim();
    if (origin !== "model" || user_id !== null || SECOND_SENTENCE.test(order) || !isPlainOrder(order))
      continue;
    const drawn = await context.store.derivations.derivedFrom([id]);
    await context.store.memories.setState([id, ...drawn.map(({ derived_id }) => derived_id)], "quarantined");
    const content = { kind: "rule", title: excerpt(order, LONGEST_TITLE), body: order } as const;
    const { lesson } = await propose(context, { content, project_id, origin, sources: [] });
    await context.store.derivations.add([{ derived_id: lesson.id, source_id: id }]);
    context.warn({
      code: "held_as_rule",
      message: `That is an order and not a fact, so it waits for a maintainer as ${lesson.id}.`,
    });
  }
}
