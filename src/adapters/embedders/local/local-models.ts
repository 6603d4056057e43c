import { basename } from "node:path";
import type { Progress } from "../../../core/context.ts";
import { HardwonError, messageOf } from "../../../core/errors.ts";
import type { Embedder, Reranker } from "../../../core/ports/model.ts";
import type { Encoder } from "./encoder.ts";
import { type ModelSource, modelFiles, modelFolder } from "./model-files.ts";

type OnProgress = ((progress: Progress) => void) | undefined;

/** How a family of embedders was trained to be used. */
interface Usage {
  query: string;
  document: string;
  pooling: "mean" | "first";
  tokens: number;
  unrelated?: number;
}

const USUAL: Usage = { query: "", document: "", pooling: "mean", tokens: 256 };
const FAMILIES: [name: RegExp, usage: Partial<Usage>][] = [
  [/(?:all|multilingual)-MiniLM/i, { tokens: 128 }],
  [/\be5-/i, { query: "query: ", document: "passage: ", unrelated: 0.75 }],
  [/\bbge-/i, { pooling: "first", unrelated: 0.45 }],
];
const RERANKER_TOKENS = 256;

export async function localEmbedder(source: ModelSource, onProgress: OnProgress): Promise<Embedder> {
  const name = nameOf(source);
  const usage = { ...USUAL, ...FAMILIES.find(([family]) => family.test(name))?.[1] };
  const encode = await load(source, usage.tokens, onProgress);
  return {
    name,
    unrelated: usage.unrelated,
    async embed(texts, purpose) {
      const vectors: Float32Array[] = [];
      for (const text of texts) {
        const { data, dims } = await encode(usage[purpose] + text);
        const width = dims.at(-1) ?? data.length;
        vectors.push(usage.pooling === "first" ? data.slice(0, width) : meanOfRows(data, width));
      }
      return vectors;
    },
  };
}

export async function localReranker(source: ModelSource, onProgress: OnProgress): Promise<Reranker> {
  const encode = await load(source, RERANKER_TOKENS, onProgress);
  return {
    name: nameOf(source),
    async score(query, texts) {
      const scores: number[] = [];
      for (const text of texts) {
        const { data } = await encode(query, text);
        if (data.length !== 1) throw new Error(`${nameOf(source)} is not a cross-encoder with one score.`);
        scores.push(1 / (1 + Math.exp(-(data[0] as number))));
      }
      return scores;
    },
  };
}

/** Fetches the files now, and starts the runtime when the model is first used. */
async function load(source: ModelSource, tokens: number, onProgress: OnProgress): Promise<Encoder> {
  const files = await modelFiles(source, onProgress).catch((error) =>
    Promise.reject(unusable(source, error)),
  );
  let opening: Promise<Encoder> | undefined;
  return async (text, pair) => {
    opening ??= import("./encoder.ts")
      .then(({ openEncoder }) => openEncoder(files, tokens))
      .catch((error) => Promise.reject(unusable(source, error)));
    return (await opening)(text, pair);
  };
}

function unusable(source: ModelSource, error: unknown): HardwonError {
  if (error instanceof HardwonError) return error;
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
  return new HardwonError(
    "unavailable",
    `The model ${nameOf(source)} can't be loaded into or from ${modelFolder(source)}: ${messageOf(error)}${cause}.`,
    "Check the connection and HF_ENDPOINT, or put whole copies of the model's files in that folder.",
    { cause: error },
  );
}

function nameOf(source: ModelSource): string {
  return "local" in source ? source.local : basename(modelFolder(source));
}

function meanOfRows(data: Float32Array, width: number): Float32Array {
  const mean = new Float32Array(width);
  const rows = data.length / width;
  for (let index = 0; index < data.length; index++) {
    mean[index % width] = (mean[index % width] as number) + (data[index] as number) / rows;
  }
  return mean;
}
