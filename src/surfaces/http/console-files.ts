import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { getMimeType } from "hono/utils/mime";
import { codeOf } from "../../core/errors.ts";
import { Refusal } from "./refusal.ts";

export interface ConsoleFile {
  type: string;
  bytes: Uint8Array<ArrayBuffer>;
  zipped: Uint8Array<ArrayBuffer>;
}

/** Every file of the built console, by name. Requests look names up here, so none of them reaches the disk. */
export async function readConsoleFiles(): Promise<Map<string, ConsoleFile>> {
  const root = dirname(createRequire(import.meta.url).resolve("hardwon/package.json"));
  const folder = join(root, "dist", "console");
  const assets = await readdir(join(folder, "assets")).catch((error: unknown) => {
    if (codeOf(error) !== "ENOENT") throw error;
    const hint = "Run `npm run build` in Hardwon's folder.";
    throw new Refusal(503, { code: "unavailable", message: "The console has not been built.", hint });
  });

  const files = new Map<string, ConsoleFile>();
  for (const name of ["index.html", ...assets.map((asset) => `assets/${asset}`)]) {
    const bytes = await readFile(join(folder, name));
    files.set(name, {
      type: getMimeType(name) ?? "application/octet-stream",
      bytes,
      zipped: gzipSync(bytes),
    });
  }
  return files;
}
