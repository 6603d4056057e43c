import { HardwonError } from "../errors.ts";

export interface ModelRequest {
  system: string;
  prompt: string;
  max_output_tokens?: number;
  /** What a long reply needs, in place of the usual limit. A limit that the user has set still holds. */
  timeout_ms?: number;
}

export interface ModelReply {
  text: string;
  /** Input and output together, or 0 if the server doesn't say. */
  tokens: number;
  /** How much of the request the server says that it read. */
  input_tokens?: number;
  /** The model stopped because it ran out of output tokens. */
  cut_off?: boolean;
}

/** A language model. Layers call it through `askModel`, which applies the daily cap and reads the reply. */
export interface Model {
  name: string;
  timeout_ms?: number | undefined;
  daily_token_cap?: number | undefined;
  extraction_instructions?: string | undefined;
  /** The user's limit on a reply, which takes the place of a request's own. */
  max_output_tokens?: number | undefined;
  /** Throws `model_failed` once its time and retries are used up. */
  complete(request: ModelRequest): Promise<ModelReply>;
  /** The same model with one setting changed, for each setting that servers disagree about. */
  variants?(): ModelVariant[];
}

export interface ModelVariant {
  setting: string;
  /** What to do to the settings to get this variant. */
  change: string;
  model: Model;
}

export type ModelFailure =
  | "capped"
  | "timed_out"
  | "unreachable"
  | "unauthorised"
  | "unknown_model"
  | "busy"
  | "refused"
  | "empty"
  | "thinking_only"
  | "prompt_cut"
  | "cut_off"
  | "unreadable";

/** A `model_failed` error that also says which way the call failed. */
export class ModelError extends HardwonError {
  readonly failure: ModelFailure;
  /** The HTTP status with which a `busy` server answered. */
  readonly status: number | undefined;

  constructor(
    failure: ModelFailure,
    message: string,
    hint: string,
    options?: ErrorOptions & { status?: number },
  ) {
    super("model_failed", message, hint, options);
    this.failure = failure;
    this.status = options?.status;
  }
}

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
