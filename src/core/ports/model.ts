export interface ModelRequest {
  system: string;
  prompt: string;
  max_output_tokens?: number;
}

export interface ModelReply {
  text: string;
  tokens: number;
}

/** A language model. Layers call it through `askModel`, which applies the daily cap and reads the reply. */
export interface Model {
  name: string;
  /** Throws `model_failed` once its time and retries are used up. */
  complete(request: ModelRequest): Promise<ModelReply>;
}
