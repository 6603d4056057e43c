const WORDS = ["[UNK]", "[CLS]", "[SEP]", "heron", "wildlife", "invoice"];
const WIDTH = 4;

/** The files of a one-layer BERT whose layer changes nothing, and in which "heron" and "wildlife" mean the same. */
export function tinyBert(): Record<string, string | Buffer> {
  const [animal, money, nothing] = [
    [1, -1, 0, 0],
    [0, 0, 1, -1],
    [0, 0, 0, 0],
  ];
  const tensors: Record<string, [shape: number[], values?: number[]]> = {
    "embeddings.word_embeddings.weight": [
      [WORDS.length, WIDTH],
      [nothing, nothing, nothing, animal, animal, money].flat(),
    ],
    "embeddings.position_embeddings.weight": [[16, WIDTH]],
    "embeddings.token_type_embeddings.weight": [[2, WIDTH]],
  };
  const layer = "encoder.layer.0";
  for (const name of ["embeddings", `${layer}.attention.output`, `${layer}.output`]) {
    tensors[`${name}.LayerNorm.weight`] = [[WIDTH], [1, 1, 1, 1]];
    tensors[`${name}.LayerNorm.bias`] = [[WIDTH]];
  }
  const attention = ["self.query", "self.key", "self.value", "output.dense"].map(
    (name) => `attention.${name}`,
  );
  for (const name of [...attention, "intermediate.dense", "output.dense"]) {
    tensors[`${layer}.${name}.weight`] = [[WIDTH, WIDTH]];
    tensors[`${layer}.${name}.bias`] = [[WIDTH]];
  }

  const tokenizer = {
    added_tokens: [],
    normalizer: { type: "BertNormalizer", lowercase: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "BertProcessing", cls: ["[CLS]", 1], sep: ["[SEP]", 2] },
    decoder: null,
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      vocab: Object.fromEntries(WORDS.map((word, id) => [word, id])),
    },
  };
  const config = {
    model_type: "bert",
    num_hidden_layers: 1,
    num_attention_heads: 1,
    max_position_embeddings: 16,
  };
  return {
    "config.json": JSON.stringify(config),
    "tokenizer.json": JSON.stringify(tokenizer),
    "tokenizer_config.json": "{}",
    "model.safetensors": safetensors(tensors),
  };
}

function safetensors(tensors: Record<string, [shape: number[], values?: number[]]>): Buffer {
  const numbers: number[] = [];
  const entries = Object.entries(tensors).map(([name, [shape, values]]) => {
    const start = numbers.length * 4;
    numbers.push(...(values ?? Array(shape.reduce((size, side) => size * side)).fill(0)));
    return [name, { dtype: "F32", shape, data_offsets: [start, numbers.length * 4] }];
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const length = BigUint64Array.of(BigInt(header.length));
  return Buffer.concat([Buffer.from(length.buffer), header, Buffer.from(Float32Array.from(numbers).buffer)]);
}
