import { type Context, inTransaction } from "../core/context.ts";
import type { StoredMemory } from "../core/ports/memory-records.ts";
import { appendMemories } from "./append-memories.ts";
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

/** Commits a write's verbatim text, with the caller's facts and those that rules find, in one transaction. */
export async function retainWrite(context: Context, write: Write): Promise<Retained> {
  const drafts = await draftEpisodes(context, write);
  const key = keyOf(write);

  return inTransaction(context, async (inner) => {
    const earlier = key && (await earlierResult(inner, key));
    if (earlier) return earlier;

    const memories = await appendMemories(inner, drafts);
    if (key)
      await inner.store.extractions.addKeyedWrite({ ...key, memory_ids: memories.map(({ id }) => id) });
    const given = await recordGivenFacts(inner, memories, write.facts);
    const evidence = write.infer ? evidenceIn(memories) : [];
    return { memories, facts: [...given, ...(await drawAndRecordFacts(inner, evidence))] };
  });
}
