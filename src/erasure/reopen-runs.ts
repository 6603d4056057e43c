import type { Context } from "../core/context.ts";
import { nextRevision } from "../memory/index.ts";

/** Drops what was worked out from these runs, so that the next consolidation reads them afresh. Hold `RUNS_LOCK`. */
export async function reopenRuns(context: Context, runIds: Iterable<string>): Promise<void> {
  const { cases, runs } = context.store;
  for (const id of new Set(runIds)) {
    await context.store.lock(`cases:${id}`);
    await cases.replace(id, []);
    await runs.update(id, { revision: await nextRevision(context) });
  }
}
