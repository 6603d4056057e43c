import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Embedder, Reranker } from "../../src/index.ts";

/** The same embedder, with its answers kept in `folder` from one run to the next. */
export function cachedEmbedder(embedder: Embedder, folder: string): Embedder {
  const cached = answerCache(folder, embedder.name);
  return {
    ...embedder,
    embed: (texts, purpose) => cached(purpose, texts, (rest) => embedder.embed(rest, purpose)),
  };
}

export function cachedReranker(reranker: Reranker, folder: string): Reranker {
  const cached = answerCache(folder, reranker.name);
  return {
    name: reranker.name,
    async score(query, texts) {
      const scores = await cached(query, texts, async (rest) =>
        (await reranker.score(query, rest)).map((score) => [score]),
      );
      return scores.map((score) => score[0] as number);
    },
  };
}

type Compute = (texts: string[]) => Promise<ArrayLike<number>[]>;

/** One line for each answer, appended as it is made, so that an interrupted run loses nothing. */
function answerCache(
  folder: string,
  model: string,
): (scope: string, texts: string[], compute: Compute) => Promise<Float32Array[]> {
  mkdirSync(folder, { recursive: true });
  const path = join(folder, `${encodeURIComponent(model)}.txt`);
  const lines = existsSync(path) ? readFileSync(path, "latin1").split("\n").slice(0, -1) : [];
  const known = new Map(lines.map((line) => line.split(" ") as [string, string]));

  return async (scope, texts, compute) => {
    const keyOf = (text: string): string => createHash("sha1").update(`${scope}\0${text}`).digest("base64");
    const missing = [...new Set(texts)].filter((text) => !known.has(keyOf(text)));
    for (const [index, answer] of (await compute(missing)).entries()) {
      const [key, value] = [
        keyOf(missing[index] as string),
        Buffer.from(Float32Array.from(answer).buffer).toString("base64"),
      ];
      known.set(key, value);
      appendFileSync(path, `${key} ${value}\n`);
    }
    return texts.map(
      (text) =>
        new Float32Array(new Uint8Array(Buffer.from(known.get(keyOf(text)) as string, "base64")).buffer),
    );
  };
}
