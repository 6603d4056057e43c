import { type Context, inTransaction } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { OpenItemFilter, StoredOpenItem } from "../../core/ports/run-records.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { deedsOf, evidenceOf, verdictOf } from "./evidence.ts";
import { closeItem, reopenItem, SUMMARIES_LOCK } from "./open-items.ts";
import { settles, WaitingItems } from "./settles.ts";
import { type Turn, turnsOf } from "./turns.ts";

/** The most episodes that one call searches for each owner. The next call carries on from there. */
const MOST_EPISODES = 2000;

/**
 * Brings open items up to date with what has been recorded since, in any session of the same project and user.
 * Each episode is held against an item once. An item whose evidence was retracted or erased opens again.
 */
export async function reviewOpenItems(context: Context, filter: OwnerFilter): Promise<void> {
  const { summaries } = context.store;
  if ((await summaries.openItems({ ...filter, unfounded: true, limit: 1 })).length > 0) {
    await locked(context, async (inner) => {
      const unfounded = await inner.store.summaries.openItems({ ...filter, unfounded: true });
      for (const item of unfounded) await reopenItem(inner, item);
    });
  }
  if (await searchByOwner(context, filter)) return;
  context.warn({
    code: "evidence_pending",
    message:
      "More was recorded than one call searches, so some open items may be done. The next call carries on.",
  });
}

/** The same for the few items that a briefing would give, through all that has been recorded. */
export async function reviewBriefedItems(context: Context, { project_id }: OwnerFilter): Promise<void> {
  for (let isThrough = false; !isThrough; )
    isThrough = await searchByOwner(context, { project_id, certain: true });
}

/** Returns whether the search reached the newest episode for every owner. */
async function searchByOwner(context: Context, filter: OpenItemFilter): Promise<boolean> {
  const byOwner = new Map<string, StoredOpenItem[]>();
  for (const item of await context.store.summaries.openItems({ ...filter, status: "open" })) {
    const owner = JSON.stringify([item.project_id, item.user_id]);
    if (!byOwner.get(owner)?.push(item)) byOwner.set(owner, [item]);
  }
  let isThrough = true;
  for (const items of byOwner.values()) isThrough = (await searchForEvidence(context, items)) && isThrough;
  return isThrough;
}

async function searchForEvidence(context: Context, items: StoredOpenItem[]): Promise<boolean> {
  const episodes = await context.store.memories.list({
    project_id: items[0]?.project_id ?? undefined,
    user_id: items[0]?.user_id ?? undefined,
    kinds: ["episode"],
    after: items.reduce((least, item) => Math.min(least, item.checked_through), Number.POSITIVE_INFINITY),
    limit: MOST_EPISODES,
  });
  const through = episodes.at(-1)?.sequence;
  if (through === undefined) return true;

  const { closers, touched } = evidenceAmong(await turnsOf(context, episodes), items);
  await locked(context, async (inner) => {
    const { summaries } = inner.store;
    for (const item of await summaries.openItems({ ids: [...closers.keys()], status: "open" })) {
      await closeItem(inner, item, { evidence_id: closers.get(item.id) ?? "" });
    }
    await summaries.setInDoubt([...touched]);
    const searched = items.filter((item) => item.checked_through < through && !closers.has(item.id));
    await summaries.setChecked(
      searched.map(({ id }) => id),
      through,
    );
  });
  return episodes.length < MOST_EPISODES;
}

/** The memory that settles each item, by the item's id, and the certain items that some work may have seen to. */
function evidenceAmong(
  turns: readonly Turn[],
  items: readonly StoredOpenItem[],
): { closers: Map<string, string>; touched: Set<string> } {
  const touched = new Set<string>();
  const certain = items.filter((item) => item.certain);
  const closers = new Map<string, string>();
  const waiting = new WaitingItems<StoredOpenItem>();
  const open = new Set<StoredOpenItem>();
  const later = items.toSorted((a, b) => b.checked_through - a.checked_through);
  for (const turn of turns) {
    const { memory } = turn;
    while ((later.at(-1)?.checked_through ?? memory.sequence) < memory.sequence) {
      const item = later.pop() as StoredOpenItem;
      waiting.add(item);
      open.add(item);
    }
    if (!followsAny(memory, open)) continue;
    const deeds = turn.voice === "tool" ? deedsOf(turn.step) : [];
    for (const evidence of [...evidenceOf(turn, deeds), ...verdictOf(turn)]) {
      const concerned = waiting.concernedBy(evidence);
      // Within its own session, work may see to an item without sharing a word with it.
      const near =
        evidence.kind === "edit" ? certain.filter(({ session_id }) => session_id === memory.session_id) : [];
      for (const item of [...concerned, ...near])
        if (item.certain && open.has(item) && follows(memory, item)) touched.add(item.id);
      for (const item of concerned) {
        if (!follows(memory, item) || !settles(item, evidence, item.session_id === memory.session_id))
          continue;
        closers.set(item.id, memory.id);
        waiting.delete(item);
        open.delete(item);
      }
    }
  }
  return { closers, touched };
}

function followsAny(memory: StoredMemory, items: Iterable<StoredOpenItem>): boolean {
  for (const item of items) if (follows(memory, item)) return true;
  return false;
}

/** An old transcript that is imported late is written later, but proves nothing about newer work. */
function follows(memory: StoredMemory, item: StoredOpenItem): boolean {
  const undated = memory.observation_date_assumed || item.observation_date_assumed;
  return (
    memory.project_id === item.project_id &&
    (memory.user_id === item.user_id || (item.user_id === null && item.project_id !== null)) &&
    (undated || memory.observation_date >= item.observation_date)
  );
}

function locked(outer: Context, work: (context: Context) => Promise<void>): Promise<void> {
  return inTransaction(outer, async (context) => {
    await context.store.lock(SUMMARIES_LOCK);
    await work(context);
  });
}
