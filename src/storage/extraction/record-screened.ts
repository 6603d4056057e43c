import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Origin } from "../../core/records/memory.ts";
import { recordFacts } from "../facts/record-facts.ts";
import { quarantineWarning, type ScreenedFact } from "./screen-fact.ts";

/** Records the facts that passed, and quarantines the others with a warning each. Returns both kinds. */
export async function recordScreened(
  context: Context,
  screened: readonly ScreenedFact<StoredMemory>[],
  origin: Origin,
): Promise<StoredMemory[]> {
  const recorded: StoredMemory[] = [];
  for (const state of ["visible", "quarantined"] as const) {
    const chosen = screened.filter(({ objection }) => (objection ? "quarantined" : "visible") === state);
    const entries = [...new Set(chosen.map(({ source }) => source))].map((source) => ({
      source,
      facts: chosen.filter((item) => item.source === source).map(({ fact }) => fact),
    }));
    if (entries.length > 0) recorded.push(...(await recordFacts(context, entries, { origin, state })));
  }
  for (const { objection, fact } of screened) if (objection) context.warn(quarantineWarning(objection, fact));
  return recorded;
}
