import { type Context, inTransaction } from "../core/context.ts";
import type { StoredMemory } from "../core/ports/memory-records.ts";
import { appendMemories } from "./append-memories.ts";
import { withoutReplays } from "./erasure/tombstones.ts";
import { evidenceIn } from "./extraction/evidence-in.ts";
import { drawAndRecordFacts } from "./facts/record-facts.ts";
import { draftEpisodes, type Write } from "./retain-drafts.ts";
import { recordGivenFacts } from "./retain-given-facts.ts";
import { earlierResult, keyOf } from "./retain-once.ts";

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
  const key = keyOf(write);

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
