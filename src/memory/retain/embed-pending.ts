import type { Context } from "../../core/context.ts";
import { messageOf } from "../../core/errors.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Embedder } from "../../core/ports/model.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { passageOf } from "../recall/analyse.ts";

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
  const [sample] = (await tryToEmbed(context, embedder, ["sample"])) ?? [];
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
  let done = 0;
  while (done < items.length) {
    const batch = await read(items.slice(done, done + BATCH));
    const vectors = await tryToEmbed(context, embedder, batch.map(passageOf));
    if (!vectors) break;
    await context.store.search.addVectors(
      embedder.name,
      batch.map(({ sequence }, index) => ({ sequence, vector: vectors[index] as ArrayLike<number> })),
    );
    done = Math.min(done + BATCH, items.length);
    if (items.length > BATCH) context.progress({ label: "Embedding memories", done, total: items.length });
  }
  return { embedded: done, pending: items.length - done };
}

async function tryToEmbed(
  context: Context,
  embedder: Embedder,
  texts: string[],
): Promise<ArrayLike<number>[] | undefined> {
  try {
    return await embedder.embed(texts, "document");
  } catch (error) {
    context.warn({
      code: "embedding_failed",
      message: `The memories are stored and keywords find them, but embedding failed: ${messageOf(error)} Run \`hardwon embed\` to catch up.`,
    });
    return undefined;
  }
}
