import { OnnxGraph } from "./onnx-graph.ts";

export interface BertConfig {
  num_hidden_layers: number;
  num_attention_heads: number;
  layer_norm_eps?: number;
}

/** Seven bits, because processors without VNNI saturate when they multiply full bytes. */
const LARGEST_WEIGHT = 63;

/**
 * An ONNX model for a BERT that was published as safetensors alone, with its matrices quantised. It reads one
 * unpadded text, and gives `logits` if the weights have a classifier and `last_hidden_state` otherwise.
 */
export function bertGraph(file: Buffer, config: BertConfig): Uint8Array {
  const graph = new OnnxGraph();
  const lookUp = readSafetensors(file);
  const epsilon = config.layer_norm_eps ?? 1e-12;

  function weights(name: string): Weights {
    const found = lookUp(name) ?? lookUp(`bert.${name}`);
    if (!found) throw new Error(`the weights have no ${name}`);
    return found;
  }

  function constant(name: string): string {
    const { data, shape } = weights(name);
    return graph.constant(data, shape);
  }

  function embedding(table: string, input: string): string {
    return graph.apply("Gather", [constant(`embeddings.${table}_embeddings.weight`), graph.input(input)]);
  }

  function dense(name: string, input: string): string {
    const { shape, matrix, scales } = quantiseTransposed(weights(`${name}.weight`));
    const operands = [graph.constant(matrix, shape), graph.constant(scales, [scales.length])];
    return graph.apply("com.microsoft:DynamicQuantizeMatMul", [
      input,
      ...operands,
      "",
      constant(`${name}.bias`),
    ]);
  }

  function exactDense(name: string, input: string): string {
    return graph.apply("Gemm", [input, constant(`${name}.weight`), constant(`${name}.bias`)], { transB: 1 });
  }

  function addAndNormalise(name: string, input: string, skipped: string): string {
    const operands = [
      input,
      skipped,
      constant(`${name}.LayerNorm.weight`),
      constant(`${name}.LayerNorm.bias`),
    ];
    return graph.apply("com.microsoft:SkipLayerNormalization", operands, { epsilon });
  }

  function layer(name: string, input: string): string {
    const projections = ["query", "key", "value"].map((part) =>
      dense(`${name}.attention.self.${part}`, input),
    );
    const heads = graph.apply("com.microsoft:MultiHeadAttention", projections, {
      num_heads: config.num_attention_heads,
    });
    const attended = addAndNormalise(
      `${name}.attention.output`,
      dense(`${name}.attention.output.dense`, heads),
      input,
    );
    const widened = graph.apply("com.microsoft:Gelu", [dense(`${name}.intermediate.dense`, attended)]);
    return addAndNormalise(`${name}.output`, dense(`${name}.output.dense`, widened), attended);
  }

  const tokens = graph.apply("Add", [
    embedding("word", "input_ids"),
    embedding("token_type", "token_type_ids"),
  ]);
  let hidden = addAndNormalise("embeddings", tokens, embedding("position", "position_ids"));
  for (let index = 0; index < config.num_hidden_layers; index++)
    hidden = layer(`encoder.layer.${index}`, hidden);
  if (!lookUp("classifier.weight")) return graph.finish("last_hidden_state", hidden);

  const firstToken = graph.apply("Gather", [hidden, graph.constant(BigInt64Array.of(0n), [])], { axis: 1 });
  const pooled = graph.apply("Tanh", [exactDense("pooler.dense", firstToken)]);
  return graph.finish("logits", exactDense("classifier", pooled));
}

/** PyTorch keeps a row for each output, and ONNX wants a column. Each gets a scale of its own. */
function quantiseTransposed({ shape, data }: Weights): {
  shape: number[];
  matrix: Int8Array;
  scales: Float32Array;
} {
  const [outputs = 0, inputs = 0] = shape;
  const matrix = new Int8Array(data.length);
  const scales = new Float32Array(outputs);
  for (let output = 0; output < outputs; output++) {
    const row = data.subarray(output * inputs, (output + 1) * inputs);
    const scale =
      row.reduce((largest, weight) => Math.max(largest, Math.abs(weight)), 0) / LARGEST_WEIGHT || 1;
    scales[output] = scale;
    for (let input = 0; input < inputs; input++) {
      matrix[input * outputs + output] = Math.round((row[input] as number) / scale);
    }
  }
  return { shape: [inputs, outputs], matrix, scales };
}

interface Weights {
  shape: number[];
  data: Float32Array;
}

type Header = Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] }>;

/** Looks tensors up by name in a safetensors file. Only those of 32-bit floats can be read. */
function readSafetensors(file: Buffer): (name: string) => Weights | undefined {
  const dataStart = 8 + Number(file.readBigUInt64LE(0));
  const header: Header = JSON.parse(file.toString("utf8", 8, dataStart));
  return (name) => {
    const tensor = header[name];
    if (!tensor) return undefined;
    if (tensor.dtype !== "F32") throw new Error(`${name} holds ${tensor.dtype} numbers, not F32`);
    const [start, end] = tensor.data_offsets;
    if (dataStart + end > file.length) throw new Error("the weights are cut short");
    // A copy, because the file doesn't align its floats.
    const bytes = new Uint8Array(file.subarray(dataStart + start, dataStart + end));
    return { shape: tensor.shape, data: new Float32Array(bytes.buffer) };
  };
}
