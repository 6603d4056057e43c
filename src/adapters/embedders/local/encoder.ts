import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Tokenizer } from "@huggingface/tokenizers";
import type * as Onnx from "onnxruntime-web";
import { type BertConfig, bertGraph } from "./bert-graph.ts";
import type { ModelFiles } from "./model-files.ts";
import { loadRuntime } from "./onnx-runtime.ts";

/** No more of a text than this is tokenised for each token that the model will read. */
const CHARACTERS_PER_TOKEN = 8;

/** Runs a transformer on one text, or on a pair of which the second is cut short first. */
export type Encoder = (text: string, pair?: string) => ReturnType<OnnxSession["run"]>;

/**
 * Texts go through one at a time. On a processor that is no slower than padded batches, and a quantised
 * model's answer for a text then doesn't depend on the texts beside it.
 */
export async function openEncoder(files: ModelFiles, mostTokens: number): Promise<Encoder> {
  const tokenizer = new Tokenizer(files.tokenizer, files.tokenizerConfig);
  const weights = await readFile(files.weights);
  const session = await openSession(
    files.weights.endsWith(".onnx") ? weights : bertGraph(weights, files.config as unknown as BertConfig),
  );
  const limit = Math.min(mostTokens, Number(files.config.max_position_embeddings ?? mostTokens));

  return async (text, pair) => {
    // The runtime computes on this thread, and timers and other calls need their turn between texts.
    await nextTurn();
    const encoded = tokenizer.encode(
      text.slice(0, pair === undefined ? limit * CHARACTERS_PER_TOKEN : limit),
      {
        text_pair: pair?.slice(0, limit * CHARACTERS_PER_TOKEN),
        return_token_type_ids: true,
      },
    );
    const input_ids = keepingLast(encoded.ids, limit);
    return session.run({
      input_ids,
      token_type_ids: keepingLast(encoded.token_type_ids ?? encoded.ids.map(() => 0), limit),
      attention_mask: input_ids.map(() => 1),
      position_ids: input_ids.map((_, position) => position),
    });
  };
}

/** The last token is the separator, which the model expects even of a text that was cut. */
function keepingLast(tokens: number[], limit: number): number[] {
  return tokens.length <= limit ? tokens : [...tokens.slice(0, limit - 1), ...tokens.slice(-1)];
}

const MOST_THREADS = 4;

interface OnnxSession {
  /** Feeds each input that the model takes as one row, and returns its first output. */
  run(inputs: Record<string, readonly number[]>): Promise<{ data: Float32Array; dims: readonly number[] }>;
}

async function openSession(model: Uint8Array): Promise<OnnxSession> {
  const onnx = loadRuntime();
  onnx.env.wasm.numThreads ??= threads();
  const session = await onnx.InferenceSession.create(model, {
    intraOpNumThreads: threads(),
    logSeverityLevel: 3,
  });
  const [output = ""] = session.outputNames;
  return {
    async run(inputs) {
      const feeds = session.inputNames.map((name) => {
        const row = inputs[name] ?? [];
        return [name, new onnx.Tensor("int64", BigInt64Array.from(row, BigInt), [1, row.length])];
      });
      const { data, dims } = (await session.run(Object.fromEntries(feeds), [output]))[output] as Onnx.Tensor;
      return { data: data as Float32Array, dims };
    },
  };
}

/** Half the cores, so that the agent whose memory this is keeps the rest. */
function threads(): number {
  return Math.max(1, Math.min(MOST_THREADS, Math.floor(availableParallelism() / 2)));
}
