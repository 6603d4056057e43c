import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Progress } from "../../../core/context.ts";
import { HardwonError } from "../../../core/errors.ts";
import { decodeText } from "../../decode-text.ts";
import { userFolders } from "../../user-folders.ts";
import { download } from "./download.ts";

/** A model on the Hugging Face hub, such as "owner/name", or one in a folder. */
export type ModelSource = { local: string } | { folder: string };

export interface ModelFiles {
  config: Record<string, unknown>;
  tokenizer: object;
  tokenizerConfig: object;
  /** The path of an ONNX or a safetensors file. */
  weights: string;
}

const QUANTISED_ONNX = "onnx/model_quantized.onnx";
const PLAIN_ONNX = ["onnx/model.onnx", "model.onnx"];

export function modelFolder(source: ModelSource): string {
  if ("folder" in source) return resolve(source.folder);
  return resolve(process.env.HARDWON_MODELS || join(userFolders().cache, "models"), source.local);
}

/** Reads a model's files, first downloading those of a hub model that aren't here yet. */
export async function modelFiles(
  source: ModelSource,
  onProgress?: (progress: Progress) => void,
): Promise<ModelFiles> {
  const folder = modelFolder(source);

  async function firstOf(names: string[]): Promise<string> {
    const present = names.find((name) => existsSync(join(folder, name)));
    if (present) return join(folder, present);
    for (const name of names) {
      if ("local" in source && (await fromHub(source.local, name, folder, onProgress)))
        return join(folder, name);
    }
    throw new HardwonError(
      "not_found",
      `The model ${"local" in source ? source.local : `in ${folder}`} has no ${names.join(" or ")}.`,
      "A model needs config.json, tokenizer.json, tokenizer_config.json, and ONNX weights or a BERT's safetensors.",
    );
  }

  const json = async (name: string): Promise<Record<string, unknown>> =>
    JSON.parse(decodeText(await readFile(await firstOf([name]))));

  const config = await json("config.json");
  const plainBert = config.model_type === "bert" && (config.hidden_act ?? "gelu") === "gelu";
  return {
    config,
    tokenizer: await json("tokenizer.json"),
    tokenizerConfig: await json("tokenizer_config.json"),
    weights: await firstOf([QUANTISED_ONNX, ...(plainBert ? ["model.safetensors"] : []), ...PLAIN_ONNX]),
  };
}

function fromHub(
  model: string,
  name: string,
  folder: string,
  onProgress?: (progress: Progress) => void,
): Promise<boolean> {
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  const label = `Downloading ${model}/${name}`;
  return download(`${hub}/${model}/resolve/main/${name}`, join(folder, name), (done, total) =>
    onProgress?.({ label, done, total: Math.max(done, total) }),
  );
}
