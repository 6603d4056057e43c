import type { Context } from "../../core/context.ts";
import { messageOf } from "../../core/errors.ts";
import type { Collection, Entry } from "../../core/ports/search-records.ts";
import { count } from "../../core/wording.ts";
import { fitForModel } from "./passage.ts";

/** About what most embedders give two unrelated texts. */
const USUALLY_UNRELATED = 0.1;
const FEWEST_COMPARED = 200;

/**
 * How close in meaning the nearest entries are to the query, closest first: 0 for no closer than any text,
 * and 1 for the same. It is empty without an embedder, and also, with a warning, when that fails.
 */
export async function closenessTo(
  context: Context,
  query: string,
  collection: Collection,
  { limit, admits }: { limit: number; admits(entry: Entry): boolean },
): Promise<Map<Entry, number>> {
  const { embedder } = context;
  const closeness = new Map<Entry, number>();
  if (!embedder || collection.entries.length === 0) return closeness;

  let vector: ArrayLike<number> | undefined;
  try {
    [vector] = await embedder.embed([fitForModel(query)], "query");
  } catch (error) {
    context.warn({
      code: "embedding_failed",
      message: `Only keywords were searched, because embedding failed: ${messageOf(error)}`,
    });
  }
  if (!vector) return closeness;

  const asked = { model: embedder.name, vector, limit: Math.max(limit, FEWEST_COMPARED), admits };
  const { nearest, background, lacking, warning } = await collection.similarTo(asked);
  if (warning) context.warn(warning);
  if (lacking > 0) {
    context.warn({
      code: "embeddings_pending",
      message: `Only keywords can find ${count(lacking, "memory", "memories")} that ${embedder.name} has not embedded. Run \`hardwon embed\` (memory_embed) to catch up.`,
    });
  }
  const floor = Math.max(embedder.unrelated ?? USUALLY_UNRELATED, background ?? 0);
  for (const { entry, similarity } of nearest) {
    if (similarity > floor) closeness.set(entry, Math.min(1, (similarity - floor) / (1 - floor)));
  }
  return closeness;
}
