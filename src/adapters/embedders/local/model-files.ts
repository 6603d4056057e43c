import { createHash, randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { MINUTE } from "../../../core/clock.ts";
import type { Progress } from "../../../core/context.ts";
import { HardwonError } from "../../../core/errors.ts";
import { decodeText } from "../../files/decode-text.ts";
import { userFolders } from "../../files/user-folders.ts";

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

  const json = async (name: string): Promise<Record<string, unknown>> => {
    const path = await firstOf([name]);
    return JSON.parse(decodeText(await readFile(path), path));
  };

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

const LONGEST_SILENCE = 2 * MINUTE;

/**
 * Fetches `url` to `path`, which never holds part of a file. Returns false if the server has no such file.
 * `onBytes` is told a total of 0 when the server names none.
 */
async function download(
  url: string,
  path: string,
  onBytes: (done: number, total: number) => void,
): Promise<boolean> {
  const stalled = new AbortController();
  const watchdog = setTimeout(() => stalled.abort(new Error("the server stopped sending")), LONGEST_SILENCE);
  const partial = `${path}.${randomUUID()}.part`;
  try {
    const token = process.env.HF_TOKEN;
    const headers = { "accept-encoding": "identity", ...(token && { authorization: `Bearer ${token}` }) };
    const response = await fetch(url, { headers, signal: stalled.signal });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      if (response.status === 404) return false;
      throw new Error(`the server answered ${response.status} for ${url}`);
    }

    const total = Number(response.headers.get("content-length"));
    const hash = createHash("sha256");
    // Users may share a folder of models, but none may swap the files of another.
    await mkdir(dirname(path), { recursive: true, mode: 0o755 });
    await pipeline(
      response.body,
      async function* (chunks: AsyncIterable<Uint8Array>) {
        let done = 0;
        for await (const chunk of chunks) {
          watchdog.refresh();
          hash.update(chunk);
          done += chunk.length;
          onBytes(done, total);
          yield chunk;
        }
      },
      createWriteStream(partial, { mode: 0o644, flush: true }),
    );
    const expected = publishedDigest(response);
    if (expected && expected !== hash.digest("hex")) throw new Error(`${url} arrived damaged`);
    await rename(partial, path);
    return true;
  } finally {
    clearTimeout(watchdog);
    await rm(partial, { force: true });
  }
}

/** The hub tags a large file with its SHA-256. The content networks that it redirects to use tags of their own. */
function publishedDigest({ headers, redirected }: Response): string | undefined {
  const tag = redirected ? null : (headers.get("x-linked-etag") ?? headers.get("etag"));
  return headers.has("x-repo-commit") ? /^"([0-9a-f]{64})"$/.exec(tag ?? "")?.[1] : undefined;
}
