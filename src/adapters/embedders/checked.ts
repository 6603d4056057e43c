import type { Embedder, Reranker } from "../../core/ports/embedder.ts";

/**
 * An embedder that gives one finite vector for each text, all of one length, or throws. `embed` may wrap its
 * vectors as the AI SDK or OpenAI's client does.
 */
export function checkedEmbedder(
  { name, unrelated }: Pick<Embedder, "name" | "unrelated">,
  embed: (...given: Parameters<Embedder["embed"]>) => unknown,
): Embedder {
  return {
    name,
    unrelated,
    async embed(texts, purpose) {
      if (texts.length === 0) return [];
      const answer = Object(await embed(texts, purpose));
      const list: unknown = Array.isArray(answer) ? answer : (answer.embeddings ?? answer.data);
      if (!Array.isArray(list) || list.length !== texts.length) {
        throw new Error(`${name} must give a list with one vector for each of its ${texts.length} texts.`);
      }
      const vectors: unknown[] = list.map((item) => item?.embedding ?? item);
      if (!vectors.every(isVector))
        throw new Error(`${name} gave something other than vectors of finite numbers.`);
      if (vectors.some((vector) => vector.length !== vectors[0]?.length)) {
        throw new Error(`${name} gave vectors of different lengths.`);
      }
      return vectors;
    },
  };
}

/** A reranker that gives one score from 0 to 1 for each text, or throws. Scores beyond that range are log odds. */
export function checkedReranker(name: string, score: (query: string, texts: string[]) => unknown): Reranker {
  return {
    name,
    async score(query, texts) {
      const answer = await score(query, texts);
      if (!isVector(answer) || answer.length !== texts.length) {
        throw new Error(`${name} must give one finite number for each of its ${texts.length} texts.`);
      }
      const scores = Array.from(answer);
      const inRange = scores.every((value) => value >= 0 && value <= 1);
      return inRange ? scores : scores.map((value) => 1 / (1 + Math.exp(-value)));
    },
  };
}

function isVector(value: unknown): value is ArrayLike<number> {
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return false;
  const numbers = value as ArrayLike<unknown>;
  for (let index = 0; index < numbers.length; index++) if (!Number.isFinite(numbers[index])) return false;
  return numbers.length > 0;
}
