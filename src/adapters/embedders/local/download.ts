import { createHash, randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { MINUTE } from "../../../core/clock.ts";

const LONGEST_SILENCE = 2 * MINUTE;

/**
 * Fetches `url` to `path`, which never holds part of a file. Returns false if the server has no such file.
 * `onBytes` is told a total of 0 when the server names none.
 */
export async function download(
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
