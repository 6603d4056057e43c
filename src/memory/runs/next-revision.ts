import type { Context } from "../../core/context.ts";

/** Held by every transaction that changes a run, so that revisions become visible in order. */
export const RUNS_LOCK = "runs";

const LAST_REVISION = "runs.revision";

/** A revision that no run has had, not even an erased one. The caller holds `RUNS_LOCK`. */
export async function nextRevision({ store }: Context): Promise<number> {
  const revision = ((await store.state.get<number>(LAST_REVISION)) ?? 0) + 1;
  await store.state.set(LAST_REVISION, revision);
  return revision;
}
