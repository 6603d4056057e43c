import { localEmbedder } from "../../../src/adapters/embedders/local/local-models.ts";
import type { Step } from "../memory.ts";

const MODEL = "Xenova/all-MiniLM-L6-v2";
export const DIMENSIONS = 384;

/** A text's unit vector. */
export type Embed = (text: string) => Promise<number[]>;

/** Hardwon's default local model, which is downloaded the first time. Each text is embedded once. */
export async function loadEmbedding(): Promise<Embed> {
  const embedder = await localEmbedder({ local: MODEL }, undefined);
  const vectors = new Map<string, number[]>();
  return async (text) => {
    const vector = vectors.get(text) ?? unit((await embedder.embed([text], "document"))[0] ?? []);
    vectors.set(text, vector);
    return vector;
  };
}

/** The failed call and its output, which is all that the agent has seen. */
export function queryOf({ tool, input, output }: Step): string {
  return `${tool === "shell" ? "" : tool} ${Object.values(Object(input)).join(" ")} fails with: ${output}`;
}

function unit(vector: ArrayLike<number>): number[] {
  const values = Array.from(vector);
  const length = Math.hypot(...values);
  return values.map((value) => value / length);
}
