import { createHash, randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { MINUTE } from "../../../core/clock.ts";
import type { Progress } from "../../../core/context.ts";
import { HardwonError } from "../../../core/errors.ts";
import { fetchOutside } from "../../fetch-outside.ts";
import { decodeText } from "../../files/decode-text.ts";
import { userFolders } from "../../files/user-folders.ts";

/** A model on the Hugging Face hub, such as "owner/name", or one in a folder. */
export type ModelSource = { local: string } | { folder: string };

export interface ModelFiles {
  config: Record<string, unknown>;
  tokenizer: object;
  tokenizerConfig: object;
  /** How sentence-transformers pools and prompts this model. Empty if it was published without those files. */
  pooling: Record<string, unknown>;
  prompting: Record<string, unknown>;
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

  const isHere = (name: string): boolean => existsSync(join(folder, name));
  const fetched = async (name: string): Promise<boolean> =>
    "local" in source && fromHub(source.local, name, folder, onProgress);

  async function firstOf(names: string[]): Promise<string> {
    const present = names.find(isHere);
    if (present) return join(folder, present);
    for (const name of names) if (await fetched(name)) return join(folder, name);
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
  const weights = [QUANTISED_ONNX, ...(plainBert ? ["model.safetensors"] : []), ...PLAIN_ONNX];
  // The weights come last. Once they are here, a file that is missing is one that the hub doesn't have.
  const isWhole = weights.some(isHere);
  const optional = async (name: string): Promise<Record<string, unknown>> =>
    isHere(name) || (!isWhole && (await fetched(name))) ? json(name) : {};
  return {
    config,
    tokenizer: await json("tokenizer.json"),
    tokenizerConfig: await json("tokenizer_config.json"),
    pooling: await optional("1_Pooling/config.json"),
    prompting: await optional("config_sentence_transformers.json"),
    weights: await firstOf(weights),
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
    const { response, digest } = await followRedirects(new URL(url), stalled.signal);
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
    if (digest && digest !== hash.digest("hex")) throw new Error(`${url} arrived damaged`);
    await rename(partial, path);
    return true;
  } finally {
    clearTimeout(watchdog);
    await rm(partial, { force: true });
  }
}

const MOST_REDIRECTS = 10;

/** The response that has the file, and the SHA-256 that the hub gave on the way. Only the hub is sent the token. */
async function followRedirects(
  start: URL,
  signal: AbortSignal,
): Promise<{ response: Response; digest: string | undefined }> {
  let digest: string | undefined;
  for (let url = start, redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const token = url.origin === start.origin && process.env.HF_TOKEN;
    const headers = { "accept-encoding": "identity", ...(token && { authorization: `Bearer ${token}` }) };
    const response = await fetchOutside(url, { headers, signal });
    digest ??= publishedDigest(response);
    const location = response.headers.get("location");
    if (!location || response.status < 300 || response.status >= 400) return { response, digest };
    await response.body?.cancel();
    url = new URL(location, url);
  }
  throw new Error(`${start} redirects without end`);
}

/** The hub tags a large file with its SHA-256. The content networks that it redirects to use tags of their own. */
function publishedDigest({ headers, ok }: Response): string | undefined {
  const tag = headers.get("x-linked-etag") ?? (ok && headers.has("x-repo-commit") ? headers.get("etag") : "");
  return /^(?:W\/)?"?([0-9a-f]{64})"?$/.exec(tag ?? "")?.[1];
}
