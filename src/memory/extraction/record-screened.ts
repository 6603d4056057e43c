import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Origin } from "../../core/records/memory.ts";
import { claimOf } from "../facts/claim-of.ts";
import { isReply, unrecordedFact } from "../facts/draw-facts.ts";
import { recordFacts } from "../facts/record-facts.ts";
import { loadTimelines } from "../facts/timeline.ts";
import { quarantineWarning, type ScreenedFact } from "./screen-fact.ts";

/**
 * Records the facts that passed, and quarantines the others with a warning each. Returns both kinds.
 * An extractor's facts carry its version and their quote.
 */
export async function recordScreened(
  context: Context,
  screened: readonly ScreenedFact<StoredMemory>[],
  { origin, extractor }: { origin: Origin; extractor?: string },
): Promise<StoredMemory[]> {
  let recorded: StoredMemory[] = [];
  for (const state of ["visible", "quarantined"] as const) {
    const chosen = screened.filter(({ objection }) => (objection ? "quarantined" : "visible") === state);
    // A fact takes its metadata from its source.
    const entries = chosen.map(({ source, fact }) => {
      if (!extractor) return { source, facts: [fact] };
      const tags = { extractor, ...(fact.quote && { quote: fact.quote }) };
      return { source: { ...source, metadata: { ...source.metadata, ...tags } }, facts: [fact] };
    });
    if (entries.length > 0)
      recorded = recorded.concat(await recordFacts(context, entries, { origin, state }));
  }
  for (const { objection, fact } of screened) if (objection) context.warn(quarantineWarning(objection, fact));
  return recorded;
}

const DEPTH = 50;

/** Leaves out what a model drew from an assistant that only repeated a fact which already stands. */
export async function withoutRepeats(
  context: Context,
  screened: readonly ScreenedFact<StoredMemory>[],
): Promise<ScreenedFact<StoredMemory>[]> {
  const { vocabulary } = context.settings;
  const replies = screened.filter(({ source, objection }) => isReply(source) && !objection);
  const facts = replies.map(({ source, fact }) =>
    unrecordedFact(source, claimOf(fact, { vocabulary, unknown: "many", user_id: source.user_id })),
  );
  const timelines = await loadTimelines(context, facts, { including: facts, depth: DEPTH });
  const repeats = new Set(
    replies.filter((_, at) => timelines.some((timeline) => facts[at] && timeline.repeats.has(facts[at]))),
  );
  return screened.filter((item) => !repeats.has(item));
}
