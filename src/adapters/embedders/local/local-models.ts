import { basename } from "node:path";
import type { Progress } from "../../../core/context.ts";
import { HardwonError, messageOf } from "../../../core/errors.ts";
import type { Embedder, Reranker } from "../../../core/ports/model.ts";
import type { Encoder } from "./encoder.ts";
import { type ModelFiles, type ModelSource, modelFiles, modelFolder } from "./model-files.ts";
import { installedRuntime, missingRuntime } from "./onnx-runtime.ts";
import { pool, usageOf } from "./usage.ts";

type OnProgress = ((progress: Progress) => void) | undefined;

const RERANKER_TOKENS = 256;

/** Without a runtime nothing is downloaded, and each call fails with the step that installs one. */
export async function localEmbedder(source: ModelSource, onProgress: OnProgress): Promise<Embedder> {
  if (!installedRuntime()) return { name: nameOf(source), embed: () => Promise.reject(missingRuntime()) };
  const files = await fetchFiles(source, onProgress);
  const usage = usageOf(nameOf(source), files);
  const encode = lazyEncoder(source, files, usage.tokens);
  return {
    name: usage.name,
    unrelated: usage.unrelated,
    async embed(texts, purpose) {
      const vectors: Float32Array[] = [];
      for (const text of texts) {
        const { data, dims } = await encode(usage[purpose] + text);
        vectors.push(pool(usage.pooling, data, dims.at(-1) ?? data.length));
      }
      return vectors;
    },
  };
}

export async function localReranker(source: ModelSource, onProgress: OnProgress): Promise<Reranker> {
  if (!installedRuntime()) return { name: nameOf(source), score: () => Promise.reject(missingRuntime()) };
  const encode = lazyEncoder(source, await fetchFiles(source, onProgress), RERANKER_TOKENS);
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

function fetchFiles(source: ModelSource, onProgress: OnProgress): Promise<ModelFiles> {
  return modelFiles(source, onProgress).catch((error) => Promise.reject(unusable(source, error)));
}

/** Starts the runtime when the model is first used. */
function lazyEncoder(source: ModelSource, files: ModelFiles, tokens: number): Encoder {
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
