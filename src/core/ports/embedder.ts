export interface Embedder {
  /** Vectors are only ever compared with others of the same name and length. */
  name: string;
  /** One vector for each text, in order. */
  embed(texts: string[], purpose: "document" | "query"): Promise<ArrayLike<number>[]>;
  /** The cosine that this model gives two texts that have nothing to do with each other. */
  unrelated?: number | undefined;
}

export interface Reranker {
  name: string;
  /** How well each text answers the query, from 0 to 1. */
  score(query: string, texts: string[]): Promise<number[]>;
}
