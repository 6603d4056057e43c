import { type Embedder, ModelError, type ModelFailure } from "../../core/ports/model.ts";
import { fitForModel } from "./analyse.ts";

type Vector = ArrayLike<number>;
type Purpose = Parameters<Embedder["embed"]>[1];

/** A text that any working embedder takes. */
export const SAMPLE_TEXT = "sample";
/** Stands in for an empty text, which most hosted embedders refuse. */
const BLANK = ".";
/** A text this short that is still refused is not refused for its length. */
const SHORTEST_CUT = 100;
const OUTAGES: readonly ModelFailure[] = ["timed_out", "unreachable", "unauthorised", "unknown_model"];
/** Statuses that say "later", whatever the input. 500 is not one: llama.cpp refuses a long text with it. */
const BUSY_STATUSES = [408, 429, 502, 503, 504, 529];

/**
 * A vector for each text, or the error with which the embedder refuses that text alone. Embedders don't publish
 * their limits and word their refusals differently, so a refused batch is halved, and a refused text is shortened.
 * Throws if the embedder is down or busy, or takes nothing at all.
 */
export async function embedTexts(
  embedder: Embedder,
  texts: readonly string[],
  purpose: Purpose,
): Promise<(Vector | Error)[]> {
  async function attempt(batch: string[]): Promise<Vector[] | Error> {
    try {
      return await embedder.embed(batch, purpose);
    } catch (error) {
      if (isOutage(error)) throw error;
      return error instanceof Error ? error : new Error(String(error));
    }
  }

  async function inParts(batch: string[]): Promise<(Vector | Error)[]> {
    if (batch.length === 1) return [await shortened(batch[0] as string)];
    const middle = Math.ceil(batch.length / 2);
    const results: (Vector | Error)[] = [];
    for (const half of [batch.slice(0, middle), batch.slice(middle)]) {
      const vectors = await attempt(half);
      results.push(...(vectors instanceof Error ? await inParts(half) : vectors));
    }
    return results;
  }

  /** The whole text is tried once more, so that a passing fault doesn't cost half of it. */
  async function shortened(text: string): Promise<Vector | Error> {
    const vectors = await attempt([text]);
    if (!(vectors instanceof Error)) return vectors[0] as Vector;
    if (text.length > SHORTEST_CUT) return shortened(text.slice(0, text.length / 2).toWellFormed());
    await throwIfDown();
    return vectors;
  }

  const throwIfDown = (): Promise<unknown> => embedder.embed([SAMPLE_TEXT], purpose);

  const fitted = texts.map((text) => (text.trim() === "" ? BLANK : fitForModel(text)));
  const vectors = await attempt(fitted);
  if (!(vectors instanceof Error)) return vectors;
  await throwIfDown();
  return inParts(fitted);
}

/** A caller's own `embed` throws what its client threw, and clients put the status in different places. */
function isOutage(error: unknown): boolean {
  if (error instanceof ModelError && OUTAGES.includes(error.failure)) return true;
  const { status, statusCode, response, lastError } = Object(error);
  return BUSY_STATUSES.includes(status ?? statusCode ?? response?.status ?? lastError?.statusCode);
}

/** Throws if the query can't be embedded. */
export async function embedQuery(embedder: Embedder, query: string): Promise<Vector> {
  const [vector] = await embedTexts(embedder, [query], "query");
  if (vector instanceof Error) throw vector;
  return vector as Vector;
}
