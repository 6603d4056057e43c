import type { Progress } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import { parseInput } from "../../core/parse-input.ts";
import type { Embedder, Reranker } from "../../core/ports/model.ts";
import type { Settings } from "../../core/settings.ts";
import {
  type EmbeddingEndpoint,
  embeddingEndpointSchema,
  hubModelSchema,
  modelFolderSchema,
} from "../../core/settings.ts";
import { endpointEmbedder, type SdkEmbeddingModel, sdkEmbedder } from "./hosted-embedder.ts";
import { localEmbedder, localReranker } from "./local/local-models.ts";
import type { ModelSource } from "./local/model-files.ts";

const DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2";
const DEFAULT_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2";

export interface RetrievalOptions {
  /** `"local"` downloads a small model the first time. With `"none"`, the default, recall goes by keywords. */
  embedder?: "none" | "local" | ModelSource | EmbeddingEndpoint | SdkEmbeddingModel | Embedder | undefined;
  reranker?: "none" | "local" | ModelSource | Reranker | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** The caller's embedder and reranker, else those in the settings, else none. A hub model is downloaded here. */
export async function chooseRetrieval(
  { embedder, reranker, onProgress }: RetrievalOptions,
  settings: Settings,
): Promise<{ embedder: Embedder | undefined; reranker: Reranker | undefined }> {
  return {
    embedder: await chooseEmbedder(embedder ?? settings.embedder ?? "none", onProgress),
    reranker: await chooseReranker(reranker ?? settings.reranker ?? "none", onProgress),
  };
}

async function chooseEmbedder(
  option: unknown,
  onProgress: RetrievalOptions["onProgress"],
): Promise<Embedder | undefined> {
  if (option === "none") return undefined;
  const given = Object(option);
  const checked = (embedder: Embedder): Embedder => checkedEmbedder(embedder, embedder.embed);
  if (typeof given.doEmbed === "function") return checked(sdkEmbedder(given));
  if (typeof given.embed === "function") {
    const unrelated = given.unrelated >= 0 && given.unrelated < 1 ? Number(given.unrelated) : undefined;
    return checkedEmbedder({ name: nameOfEmbedder(given), unrelated }, given.embed.bind(given));
  }
  if ("base_url" in given)
    return checked(endpointEmbedder(parseInput(embeddingEndpointSchema, given, "embedder")));
  const source = localSource(option, DEFAULT_EMBEDDER, "embedder");
  if (source) return checked(await localEmbedder(source, onProgress));
  throw unknownOption("embedder", option, "{ base_url, name }, an AI SDK embedding model or { name, embed }");
}

async function chooseReranker(
  option: unknown,
  onProgress: RetrievalOptions["onProgress"],
): Promise<Reranker | undefined> {
  if (option === "none") return undefined;
  const given = Object(option);
  if (typeof given.score === "function")
    return checkedReranker(String(given.name ?? "The reranker"), given.score.bind(given));
  const source = localSource(option, DEFAULT_RERANKER, "reranker");
  if (source) return localReranker(source, onProgress);
  throw unknownOption("reranker", option, "or { name, score }");
}

function localSource(option: unknown, usual: string, subject: string): ModelSource | undefined {
  if (option === "local") return { local: usual };
  if ("local" in Object(option)) return parseInput(hubModelSchema, option, subject);
  return "folder" in Object(option) ? parseInput(modelFolderSchema, option, subject) : undefined;
}

function nameOfEmbedder({ name, id, model, modelId }: Record<string, unknown>): string {
  const found = [name, id, model, modelId].find((value) => typeof value === "string" && value.trim() !== "");
  if (found) return found as string;
  throw new HardwonError(
    "invalid_input",
    "The embedder has no name.",
    "Pass { name, embed }. The name keeps its vectors apart from those of other models.",
  );
}

function unknownOption(subject: string, option: unknown, others: string): HardwonError {
  const given = typeof option === "string" ? `"${option}"` : `this ${typeof option}`;
  return new HardwonError(
    "invalid_input",
    `The ${subject} can't be ${given}.`,
    `Pass "none", "local", { local: "owner/name" }, { folder }, ${others}.`,
  );
}

/**
 * An embedder that gives one finite vector for each text, all of one length, or throws. `embed` may wrap its
 * vectors as the AI SDK or OpenAI's client does.
 */
function checkedEmbedder(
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
function checkedReranker(name: string, score: (query: string, texts: string[]) => unknown): Reranker {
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
