import type { Embedder } from "../../src/index.ts";

/** Gives each group of words in `meanings` a dimension, and every other text the last one. It logs what it is given. */
export function toyEmbedder(
  name: string,
  meanings: RegExp[],
  dimensions = 8,
): Embedder & { given: string[] } {
  const given: string[] = [];
  return {
    name,
    given,
    async embed(texts) {
      given.push(...texts);
      return texts.map((text) => {
        const vector = Array.from({ length: dimensions }, (_, index) =>
          Number(meanings[index]?.test(text) ?? false),
        );
        return vector.includes(1) ? vector : vector.with(-1, 1);
      });
    },
  };
}
