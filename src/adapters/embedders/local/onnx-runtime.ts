import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import type * as Onnx from "onnxruntime-web";
import { codeOf } from "../../../core/errors.ts";

const MOST_THREADS = 4;

export interface OnnxSession {
  /** Feeds each input that the model takes as one row, and returns its first output. */
  run(inputs: Record<string, readonly number[]>): Promise<{ data: Float32Array; dims: readonly number[] }>;
}

/** Runs a model natively if the user has installed onnxruntime-node, and as WebAssembly otherwise. */
export async function openSession(model: Uint8Array): Promise<OnnxSession> {
  const onnx = nativeRuntime() ?? (await webRuntime());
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

function nativeRuntime(): typeof Onnx | undefined {
  try {
    return createRequire(import.meta.url)("onnxruntime-node");
  } catch (error) {
    if (codeOf(error) === "MODULE_NOT_FOUND") return undefined;
    throw error;
  }
}

async function webRuntime(): Promise<typeof Onnx> {
  const onnx = await import("onnxruntime-web");
  onnx.env.wasm.numThreads ??= threads();
  return onnx;
}

/** Half the cores, so that the agent whose memory this is keeps the rest. */
function threads(): number {
  return Math.max(1, Math.min(MOST_THREADS, Math.floor(availableParallelism() / 2)));
}
