import type { Context } from "../../core/context.ts";
import type { Fact } from "../../core/records/fact.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { type Conflict, type Timeline, timelinesOf } from "../facts/timeline.ts";

interface RecordedConflicts {
  timelines: Timeline[];
  /** Those that were never applied, or wait for review. */
  conflicts: Conflict[];
  /** How many facts are recorded. */
  facts: number;
}

/** The conflicts among recorded facts, and any `unrecorded` ones beside them. It reads no episode and asks no model. */
export async function recordedConflicts(
  { store, settings }: Context,
  filter: OwnerFilter,
  unrecorded: readonly Fact[] = [],
): Promise<RecordedConflicts> {
  const recorded = await store.facts.list(filter);
  const links = await store.facts.linksOf(recorded.map(({ memory_id }) => memory_id));
  const timelines = timelinesOf([...recorded, ...unrecorded], links, settings);
  const conflicts = timelines
    .flatMap((timeline) => timeline.conflicts)
    .filter(({ linked, stands }) => !linked || stands === "undecided");
  return { timelines, conflicts, facts: recorded.length };
}
