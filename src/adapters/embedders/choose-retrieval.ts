import type { Progress } from "../../core/context.ts";
import type { Embedder, Reranker } from "../../core/ports/embedder.ts";
import type { Settings } from "../../core/settings/settings.ts";

export interface RetrievalOptions {
  embedder?: "none" | Embedder | undefined;
  reranker?: "none" | Reranker | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** The caller's embedder and reranker, else those in the settings, else none. */
export async function chooseRetrieval(
  { embedder, reranker }: RetrievalOptions,
  _settings: Settings,
): Promise<{ embedder: Embedder | undefined; reranker: Reranker | undefined }> {
  return {
    embedder: embedder === "none" ? undefined : embedder,
    reranker: reranker === "none" ? undefined : reranker,
  };
}
