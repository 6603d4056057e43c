import { HardwonError } from "../../../core/errors.ts";
import type { ModelFiles } from "./model-files.ts";

/** Each makes one number of the values that a dimension has in a text's tokens. The names are sentence-transformers'. */
const POOLINGS = {
  mean: (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length,
  max: (values: number[]) => Math.max(...values),
  cls: (values: number[]) => values[0] as number,
  lasttoken: (values: number[]) => values.at(-1) as number,
};

type Pooling = keyof typeof POOLINGS;

/** How an embedder was trained to be used. `query` and `document` go before a text of that purpose. */
interface Usage {
  query: string;
  document: string;
  pooling: Pooling;
  tokens: number;
  unrelated?: number;
}

const USUAL: Usage = { query: "", document: "", pooling: "mean", tokens: 256 };

/** What only these families' model cards say. E5 has no file of prompts, and ONNX exports often no pooling file. */
const FAMILIES: [name: RegExp, usage: Partial<Usage>][] = [
  [/(?:all|multilingual)-MiniLM/i, { tokens: 128 }],
  [/\be5-/i, { query: "query: ", document: "passage: ", unrelated: 0.75 }],
  [/\bbge-/i, { pooling: "cls", unrelated: 0.45 }],
];

/**
 * What the model's files say, else what is known of its family. The `name` is the one that its vectors are stored
 * under: it differs where the files change them, since the same weights without those files give other vectors.
 */
export function usageOf(name: string, files: ModelFiles): Usage & { name: string } {
  const known = { ...USUAL, ...FAMILIES.find(([family]) => family.test(name))?.[1] };
  const { prompts, default_prompt_name } = files.prompting;
  const promptFor = (...names: string[]): string | undefined =>
    [...names, String(default_prompt_name)]
      .map((key) => Object(prompts)[key])
      .find((prompt) => typeof prompt === "string" && prompt !== "");
  const query = promptFor("query", "search_query", "retrieval.query") ?? known.query;
  const document =
    promptFor("document", "passage", "corpus", "search_document", "retrieval.passage") ?? known.document;
  const pooling = poolingIn(name, files.pooling) ?? known.pooling;

  const changes = [pooling !== known.pooling && pooling, document !== known.document && "prompted"];
  return { ...known, query, document, pooling, name: [name, ...changes].filter(Boolean).join("+") };
}

/** The file has `"pooling_mode": "cls"`, or a flag for each mode, such as `"pooling_mode_cls_token": true`. */
function poolingIn(name: string, file: Record<string, unknown>): Pooling | undefined {
  const flagged = Object.keys(file).flatMap((key) =>
    file[key] === true ? (/^pooling_mode_(.+?)(?:_tokens?)?$/.exec(key)?.[1] ?? []) : [],
  );
  const mode = [file.pooling_mode ?? flagged].flat().join(" and ");
  if (mode === "") return undefined;
  if (Object.hasOwn(POOLINGS, mode)) return mode as Pooling;
  throw new HardwonError(
    "invalid_input",
    `The model ${name} pools its tokens by ${mode}, which Hardwon can't do.`,
    `Choose one that pools by ${Object.keys(POOLINGS).join(", ")}, or serve it at an endpoint.`,
  );
}

/** One vector from `rows`, which holds `width` numbers for each token. */
export function pool(pooling: Pooling, rows: Float32Array, width: number): Float32Array {
  const values = Array<number>(rows.length / width);
  return new Float32Array(width).map((_, dimension) => {
    for (let row = 0; row < values.length; row++) values[row] = rows[row * width + dimension] as number;
    return POOLINGS[pooling](values);
  });
}
