import type { Context } from "../../core/context.ts";
import { messageOf } from "../../core/errors.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Embedder } from "../../core/ports/model.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { passageOf } from "../recall/analyse.ts";
import { embedTexts, SAMPLE_TEXT } from "../recall/embed-texts.ts";

/** Each batch is committed by itself, so this is the most that an interruption can cost. */
const BATCH = 64;

export interface EmbeddingProgress {
  embedded: number;
  /** Left without a vector. Keywords still find them. */
  pending: number;
}

/**
 * Gives `memories` their vectors, or without them every memory that lacks one. Call it after the commit.
 * It does nothing without an embedder, and an embedder's failure is a warning.
 */
export async function embedPending(
  context: Context,
  memories?: readonly StoredMemory[],
): Promise<EmbeddingProgress> {
  if (!context.embedder) return { embedded: 0, pending: 0 };
  if (!memories) return embedBacklog(context, context.embedder, {});
  const visible = memories.filter((memory) => memory.state === "visible");
  return embedInBatches(context, context.embedder, visible, async (batch) => batch);
}

/** Embeds an owner's memories that have no vector of this embedder, and so carries on where a run stopped. */
export async function embedBacklog(
  context: Context,
  embedder: Embedder,
  filter: OwnerFilter,
): Promise<EmbeddingProgress> {
  const { search, memories } = context.store;
  // Only an answer tells the length of the model's vectors, and one name can come to mean another model.
  const [sample] = await embedder.embed([SAMPLE_TEXT], "document").catch((error) => warnOf(context, error));
  const lacking = await search.lackingVectors(embedder.name, sample?.length, filter);
  if (!sample) return { embedded: 0, pending: lacking.length };
  return embedInBatches(context, embedder, lacking, (batch) => memories.at(batch));
}

async function embedInBatches<Item>(
  context: Context,
  embedder: Embedder,
  items: Item[],
  read: (batch: Item[]) => Promise<StoredMemory[]>,
): Promise<EmbeddingProgress> {
  let embedded = 0;
  let refusal: Error | undefined;
  for (let start = 0; start < items.length; start += BATCH) {
    const batch = await read(items.slice(start, start + BATCH));
    const results = await embedTexts(embedder, batch.map(passageOf), "document").catch((error) =>
      warnOf(context, error),
    );
    if (results.length < batch.length) break;
    const vectors = batch.flatMap(({ sequence }, index) => {
      const vector = results[index] as ArrayLike<number> | Error;
      return vector instanceof Error ? [] : [{ sequence, vector }];
    });
    await context.store.search.addVectors(embedder.name, vectors);
    for (const result of results) if (result instanceof Error) refusal ??= result;

    const done = Math.min(start + BATCH, items.length);
    embedded += done - start - (batch.length - vectors.length);
    if (items.length > BATCH) context.progress({ label: "Embedding memories", done, total: items.length });
  }
  if (refusal) warnOf(context, refusal);
  return { embedded, pending: items.length - embedded };
}

function warnOf(context: Context, error: unknown): never[] {
  context.warn({
    code: "embedding_failed",
    message: `The memories are stored and keywords find them, but embedding failed: ${messageOf(error)} Run \`hardwon embed\` to catch up.`,
  });
  return [];
}
