import { SECOND } from "../../core/clock.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Embedder } from "../../core/ports/model.ts";
import type { EmbeddingEndpoint } from "../../core/settings.ts";
import { reachEndpoint } from "../models/reach-endpoint.ts";
import { withRetries } from "../models/with-retries.ts";

const USUAL_TIMEOUT = 30 * SECOND;
const RETRIES = 2;

/** An AI SDK embedding model, described so that callers' types needn't match our version of the SDK. */
export interface SdkEmbeddingModel {
  readonly modelId: string;
  doEmbed(options: never): PromiseLike<unknown>;
}

export function sdkEmbedder(model: SdkEmbeddingModel): Embedder {
  return { name: model.modelId, embed: (texts) => embedWith(model, texts, {}) };
}

/** An OpenAI-compatible `/embeddings` endpoint, as Ollama, llama.cpp and vLLM also have. */
export function endpointEmbedder(endpoint: EmbeddingEndpoint): Embedder {
  const { name, unrelated } = endpoint;
  const access = reachEndpoint(endpoint, keyNotSet);
  return {
    name,
    unrelated,
    async embed(texts) {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      const provider = createOpenAICompatible({ name: "endpoint", ...access });
      return embedWith(provider.embeddingModel(name), texts, endpoint);
    },
  };
}

async function embedWith(
  model: SdkEmbeddingModel,
  values: string[],
  { dimensions, timeout_ms = USUAL_TIMEOUT }: Pick<EmbeddingEndpoint, "dimensions" | "timeout_ms">,
): Promise<number[][]> {
  const { embedMany } = await import("ai");
  const patience = { name: model.modelId, timeout_ms, max_retries: RETRIES };
  const { embeddings } = await withRetries(patience, (abortSignal) =>
    embedMany({
      model: model as Parameters<typeof embedMany>[0]["model"],
      values,
      maxRetries: 0,
      abortSignal,
      providerOptions: dimensions === undefined ? undefined : { endpoint: { dimensions } },
    }),
  );
  return embeddings;
}

function keyNotSet(variable: string): HardwonError {
  return new HardwonError(
    "invalid_input",
    `The embedder's key should be in ${variable}, which is not set.`,
    `Set ${variable}, or take api_key_env out of the settings.`,
  );
}
