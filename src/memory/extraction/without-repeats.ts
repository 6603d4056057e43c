import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import { claimOf } from "../facts/claim-of.ts";
import { loadTimelines } from "../facts/load-timelines.ts";
import { isReply, unrecordedFact } from "../facts/read-memory.ts";
import type { ScreenedFact } from "./screen-fact.ts";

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
