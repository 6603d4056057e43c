import { SECOND } from "../../core/clock.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Embedder } from "../../core/ports/model.ts";
import type { EmbeddingEndpoint } from "../../core/settings.ts";
import { MASK } from "../../screening/index.ts";

const USUAL_TIMEOUT = 30 * SECOND;
const RETRIES = 2;
const SHORTEST_SECRET = 8;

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
  const apiKey = keyOf(endpoint);
  return {
    name,
    unrelated,
    async embed(texts) {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      const provider = createOpenAICompatible({
        name: "endpoint",
        baseURL,
        apiKey,
        headers,
        fetch: guarding(apiKey),
      });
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

/** A redirect would carry the text to a host that nobody configured, and some servers repeat a key that they refuse. */
function guarding(key: string | undefined): typeof fetch {
  return async (url, request) => {
    const response = await fetch(url, { ...request, redirect: "manual" });
    if (response.status < 400 || !key || key.length < SHORTEST_SECRET) return response;
    return new Response((await response.text()).replaceAll(key, MASK), response);
  };
}

function keyOf({ api_key, api_key_env }: EmbeddingEndpoint): string | undefined {
  if (api_key !== undefined || api_key_env === undefined) return api_key;
  const key = process.env[api_key_env];
  if (key) return key;
  throw new HardwonError(
    "invalid_input",
    `The embedder's key should be in ${api_key_env}, which is not set.`,
    `Set ${api_key_env}, or take api_key_env out of the settings.`,
  );
}
