import { type Context, inTransaction } from "../core/context.ts";
import type { OwnerFilter } from "../core/records/owner.ts";
import { analyse, RUNS_LOCK } from "../memory/index.ts";

const PAGE = 5000;

export interface Pruning {
  pruned: number;
  bytes: number;
}

/**
 * Drops the output of the tool calls from before `before` that nothing cites. The calls stay, with how they ended.
 * Each page is a transaction of its own, so that hooks can write in between.
 */
export async function pruneOutputs(
  outer: Context,
  filter: OwnerFilter,
  { before, dry_run }: { before: string; dry_run: boolean },
): Promise<Pruning> {
  const done: Pruning = { pruned: 0, bytes: 0 };

  async function prunePage({ store, now }: Context, after: number): Promise<number | undefined> {
    if (!dry_run) for (const name of [RUNS_LOCK, "lessons"]) await store.lock(name);
    const page = await store.prunable.uncited(filter, before, { after, limit: PAGE });
    const outputs = page.filter(({ bytes }) => bytes > 0);
    const bytes = outputs.reduce((sum, each) => sum + each.bytes, 0);
    if (!dry_run && outputs.length > 0) {
      await store.prunable.dropOutputs(outputs);
      const calls = await store.memories.at(outputs.map(({ sequence }) => sequence));
      await store.search.add(calls.map((memory) => ({ memory, analysis: analyse(memory) })));
      const payload = { before, outputs: outputs.length, bytes };
      await store.audit.append({ at: now().toISOString(), action: "pruned", subject_id: "store", payload });
    }
    done.pruned += outputs.length;
    done.bytes += bytes;
    return page.at(-1)?.sequence;
  }

  for (let after: number | undefined = 0; after !== undefined; ) {
    const from: number = after;
    after = await (dry_run
      ? prunePage(outer, from)
      : inTransaction(outer, (inner) => prunePage(inner, from)));
  }
  return done;
}
