import { type Context, inTransaction } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { StoredOpenItem } from "../../core/ports/run-records.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { analyse } from "../recall/analyse.ts";
import { appendMemories } from "../retain/append-memories.ts";
import type { PendingItem } from "./ledger.ts";

/** Held by whoever writes a summary, or opens or closes an item. */
export const SUMMARIES_LOCK = "summaries";

/** Stores the items that are new. One that was stored before stays as it is, be it closed or retracted. */
export async function storeOpenItems(context: Context, items: readonly PendingItem[]): Promise<void> {
  const { memories, summaries } = context.store;
  const known = new Set((await memories.get(items.map(({ id }) => id))).map(({ id }) => id));
  const fresh = items.flatMap(({ source, ...item }) =>
    source && !known.has(item.id) ? { source, ...item } : [],
  );
  if (fresh.length === 0) return;
  await appendMemories(
    context,
    fresh.map(({ id, text, anchors, source, by_model }) => {
      const { project_id, user_id, agent_id, session_id, observation_date, observation_date_assumed } =
        source;
      return {
        ...{
          id,
          text,
          project_id,
          user_id,
          agent_id,
          session_id,
          observation_date,
          observation_date_assumed,
        },
        kind: "open_item",
        origin: by_model ? "model" : "rule",
        derived_from: anchors.map(({ memory_id }) => memory_id),
      };
    }),
  );
  await summaries.insertOpenItems(
    fresh.map(({ source, ...item }) => ({
      ...item,
      certain: item.certain === true,
      checked_through: source.sequence,
    })),
  );
}

/** Closes an open item, which recall then no longer finds. Call it under the lock. */
export async function closeItem(
  { store, now }: Context,
  item: StoredOpenItem,
  by: { evidence_id: string } | { reason: string | null },
): Promise<void> {
  await store.summaries.setClosing(item.id, {
    closed_at: now().toISOString(),
    closed_by: "evidence_id" in by ? "evidence" : "hand",
    evidence_id: null,
    reason: null,
    ...by,
  });
  if (item.status === "open") await store.summaries.unindex(item.id);
}

/** Call it under the lock. */
export async function reopenItem({ store }: Context, { id }: StoredOpenItem): Promise<void> {
  await store.summaries.setClosing(id, { closed_at: null, closed_by: null, evidence_id: null, reason: null });
  const memories = await store.memories.get([id]);
  await store.search.add(memories.map((memory) => ({ memory, analysis: analyse(memory) })));
}

/** Closes an item, whatever becomes of any evidence. Closing it again changes nothing. */
export function closeByHand(
  outer: Context,
  id: string,
  filter: OwnerFilter,
  reason: string | null,
): Promise<StoredOpenItem> {
  return inTransaction(outer, async (context) => {
    await context.store.lock(SUMMARIES_LOCK);
    const find = async (): Promise<StoredOpenItem> => {
      const [item] = await context.store.summaries.openItems({ ...filter, ids: [id] });
      if (item) return item;
      throw new HardwonError("not_found", `There is no open item ${id}.`, "Take an id from open_item_list.");
    };
    const item = await find();
    if (item.closed_by === "hand") return item;
    await closeItem(context, item, { reason });
    const at = context.now().toISOString();
    await context.store.audit.append({ at, action: "open_item_closed", subject_id: id, payload: {} });
    return find();
  });
}

/** Takes back a closing by hand. An item that `evidence_id` had closed before stays closed by that. */
export function reopenByHand(outer: Context, id: string, evidence_id: string | null): Promise<void> {
  return inTransaction(outer, async (context) => {
    await context.store.lock(SUMMARIES_LOCK);
    const [item] = await context.store.summaries.openItems({ ids: [id] });
    if (!item) return;
    await (evidence_id === null ? reopenItem(context, item) : closeItem(context, item, { evidence_id }));
    const at = context.now().toISOString();
    await context.store.audit.append({ at, action: "open_item_reopened", subject_id: id, payload: {} });
  });
}
