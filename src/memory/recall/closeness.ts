import type { Context } from "../../core/context.ts";
import { messageOf } from "../../core/errors.ts";
import type { Embedder } from "../../core/ports/model.ts";
import { embedQuery, embedTexts } from "./embed-texts.ts";

/** About what most embedders give two unrelated texts. */
export const USUALLY_UNRELATED = 0.1;
const CACHE_SIZE = 5000;

const caches = new WeakMap<Embedder, Map<string, ArrayLike<number>>>();

/**
 * How close in meaning each text is to the query: 0 for no closer than any text, and 1 for the same. It is for texts
 * that have no stored vectors, and embeds each once in a process. It is empty, with a warning, when the embedder fails.
 */
export async function closenessOfTexts(
  { embedder, warn }: Pick<Context, "embedder" | "warn">,
  query: string,
  texts: readonly string[],
): Promise<number[]> {
  if (!embedder) return [];
  const kept = caches.get(embedder);
  const vectors = kept && kept.size < CACHE_SIZE ? kept : new Map<string, ArrayLike<number>>();
  caches.set(embedder, vectors);
  try {
    const fresh = texts.filter((text) => !vectors.has(text));
    for (const [index, vector] of (await embedTexts(embedder, fresh, "document")).entries())
      vectors.set(`${fresh[index]}`, vector instanceof Error ? [] : vector);
    const asked = await embedQuery(embedder, query);
    const floor = embedder.unrelated ?? USUALLY_UNRELATED;
    return texts.map((text) => Math.max(0, (cosine(asked, vectors.get(text) ?? []) - floor) / (1 - floor)));
  } catch (error) {
    warn({
      code: "embedding_failed",
      message: `Lessons were matched by their words only: ${messageOf(error)}`,
    });
    return [];
  }
}

function cosine(one: ArrayLike<number>, other: ArrayLike<number>): number {
  const dot = (a: ArrayLike<number>, b: ArrayLike<number>): number =>
    Array.from(a).reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);
  return dot(one, other) / Math.sqrt(dot(one, one) * dot(other, other)) || 0;
}
