import { diagnosticsOf, readCall, verdictOn } from "../calls/index.ts";
import { type Context, inTransaction } from "../core/context.ts";
import type { OwnerFilter } from "../core/records/owner.ts";
import type { Step } from "../core/records/run.ts";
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
    const outputs = page.filter(({ step }) => step.output !== "" && !beliesSuccess(step));
    const bytes = outputs.reduce((sum, { step }) => sum + Buffer.byteLength(step.output), 0);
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

/** A failure behind a pipe is recorded as a success. Without its output, it would pass for the fix of the one before. */
function beliesSuccess(step: Step): boolean {
  return step.ok && (verdictOn(step, readCall(step)).status !== "worked" || diagnosticsOf(step).length > 0);
}
