export interface Embedder {
  /** Vectors are only ever compared with others of the same name. */
  name: string;
  embed(texts: string[], purpose: "document" | "query"): Promise<ArrayLike<number>[]>;
}

export interface Reranker {
  name: string;
  /** How well each text answers the query, from 0 to 1. */
  score(query: string, texts: string[]): Promise<number[]>;
}
