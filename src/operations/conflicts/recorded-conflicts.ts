import type { Context } from "../../core/context.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { type Conflict, timelinesOf } from "../../storage/facts/timeline.ts";

/** The conflicts among recorded facts that were never applied, or wait for review. It reads no episode and asks no model. */
export async function recordedConflicts(
  { store, settings }: Context,
  filter: OwnerFilter,
): Promise<{ conflicts: Conflict[]; facts: number }> {
  const facts = await store.facts.list(filter);
  const links = await store.facts.linksOf(facts.map(({ memory_id }) => memory_id));
  const conflicts = timelinesOf(facts, links, settings)
    .flatMap((timeline) => timeline.conflicts)
    .filter(({ linked, stands }) => !linked || stands === "undecided");
  return { conflicts, facts: facts.length };
}
