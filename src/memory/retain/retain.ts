import { type Context, inTransaction } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { StatedFact } from "../../core/records/fact.ts";
import { evidenceIn } from "../extraction/evidence-in.ts";
import { groundFact, nearestSource } from "../extraction/ground-fact.ts";
import { recordScreened } from "../extraction/record-screened.ts";
import { dangerOf } from "../extraction/screen-fact.ts";
import { drawAndRecordFacts } from "../facts/record-facts.ts";
import { appendMemories } from "./append-memories.ts";
import { limitWrite } from "./limit-write.ts";
import { draftEpisodes, originOf, type Write } from "./retain-drafts.ts";
import { earlierResult, writeKey } from "./retain-once.ts";
import { withoutReplays } from "./tombstones.ts";

export interface Retained {
  /** One for each message, verbatim and in order. */
  memories: StoredMemory[];
  facts: StoredMemory[];
}

/**
 * Commits a write's verbatim text, with the caller's facts and those that rules find, in one transaction.
 * The model's pass is only queued here, so that no failure of a model or of this process can lose anything.
 */
export async function retainWrite(context: Context, write: Write): Promise<Retained> {
  const drafted = await draftEpisodes(context, write);
  const key = writeKey(write);

  return inTransaction(context, async (inner) => {
    const earlier = key && (await earlierResult(inner, key));
    if (earlier) return earlier;

    const { drafts, facts } = await withoutReplays(inner, drafted, write.facts);
    if (drafts.length === 0) return { memories: [], facts: [] };
    const memories = await appendMemories(inner, drafts);
    if (key)
      await inner.store.extractions.addKeyedWrite({ ...key, memory_ids: memories.map(({ id }) => id) });
    const given = await recordGivenFacts(inner, memories, facts);
    const evidence = write.infer ? evidenceIn(memories) : [];
    if (inner.model && evidence.length > 0) await queueExtraction(inner, memories);
    const drawn = await drawAndRecordFacts(inner, evidence, { unread: facts.length === 0, limited: true });
    return { memories, facts: [...given, ...drawn] };
  });
}

function queueExtraction({ store }: Context, memories: StoredMemory[]): Promise<void> {
  const memory_ids = memories.map(({ id }) => id);
  return store.extractions.add({
    id: memory_ids[0] as string,
    memory_ids,
    status: "pending",
    attempts: 0,
    reason: null,
    extractor: null,
    claimed_until: null,
  });
}

/**
 * Records the caller's own facts, each against the message that comes nearest to stating it. They need no quote,
 * but an agent's are a model's words, so they may be neither unsafe nor rules. Returns the visible ones.
 */
async function recordGivenFacts(
  context: Context,
  memories: readonly StoredMemory[],
  facts: readonly StatedFact[],
): Promise<StoredMemory[]> {
  if (facts.length === 0) return [];
  const origin = originOf(context.actor);
  const screened = facts.map((stated) => {
    const grounding = groundFact(stated, memories);
    const source = grounding?.source ?? (nearestSource(stated, memories) as StoredMemory);
    const objection = origin === "model" ? dangerOf({ ...stated, quote: grounding?.quote }) : undefined;
    return { source, fact: stated, objection };
  });
  limitWrite(
    "facts",
    "items",
    screened.map(({ source }) => source.metadata),
  );
  const recorded = await recordScreened(context, screened, { origin });
  return recorded.filter(({ state }) => state === "visible");
}
