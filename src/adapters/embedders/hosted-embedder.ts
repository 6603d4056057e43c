import { SECOND } from "../../core/clock.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Embedder } from "../../core/ports/model.ts";
import type { EmbeddingEndpoint } from "../../core/settings.ts";
import { reachEndpoint } from "../models/reach-endpoint.ts";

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
  const { base_url: baseURL, name, headers, unrelated } = endpoint;
  const access = reachEndpoint(endpoint, keyNotSet);
  return {
    name,
    unrelated,
    async embed(texts) {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      const provider = createOpenAICompatible({ name: "endpoint", baseURL, headers, ...access });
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
  const abortSignal = AbortSignal.timeout(timeout_ms);
  try {
    const { embeddings } = await embedMany({
      model: model as Parameters<typeof embedMany>[0]["model"],
      values,
      maxRetries: RETRIES,
      abortSignal,
      providerOptions: dimensions === undefined ? undefined : { endpoint: { dimensions } },
    });
    return embeddings;
  } catch (cause) {
    if (!abortSignal.aborted) throw cause;
    const message = `${model.modelId} did not answer within ${timeout_ms / SECOND} s.`;
    const hint = "Check the server, or raise the embedder's timeout_ms.";
    throw new HardwonError("model_failed", message, hint, { cause });
  }
}

function keyNotSet(variable: string): HardwonError {
  return new HardwonError(
    "invalid_input",
    `The embedder's key should be in ${variable}, which is not set.`,
    `Set ${variable}, or take api_key_env out of the settings.`,
  );
}
