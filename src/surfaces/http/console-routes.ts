import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { type Context, Hono } from "hono";
import { getMimeType } from "hono/utils/mime";
import { codeOf, HardwonError } from "../../core/errors.ts";
import { Refusal } from "./refusal.ts";

/** The addresses that the app routes by itself. `/x/*` takes in `/x`. */
const PAGES = ["/", "/review/*", "/lessons/*", "/precedents/*", "/try", "/health", "/memory/*"];

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
];

const HEADERS = {
  "Content-Security-Policy": POLICY.join("; "),
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  Vary: "Accept-Encoding",
};

/** The console's built files. They need no token, so nothing here may touch the store. */
export function consoleRoutes(): Hono {
  const routes = new Hono();
  let files: Map<string, ConsoleFile> | undefined;

  async function send(request: Context, name: string, caching: string): Promise<Response> {
    files ??= await readConsoleFiles();
    const file = files.get(name);
    if (!file) throw new HardwonError("not_found", "The console has no such file.", "Reload the page.");
    const zipped = /\bgzip\b/.test(request.req.header("accept-encoding") ?? "");
    return request.body(zipped ? file.zipped : file.bytes, 200, {
      ...HEADERS,
      ...(zipped && { "Content-Encoding": "gzip" }),
      "Content-Type": file.type,
      "Cache-Control": caching,
    });
  }

  for (const page of PAGES) routes.get(page, (request) => send(request, "index.html", "no-cache"));
  // An asset's name holds the hash of its content.
  routes.get("/assets/:name", (request) =>
    send(request, `assets/${request.req.param("name")}`, "public, max-age=31536000, immutable"),
  );
  return routes;
}

interface ConsoleFile {
  type: string;
  bytes: Uint8Array<ArrayBuffer>;
  zipped: Uint8Array<ArrayBuffer>;
}

/** Every file of the built console, by name. Requests look names up here, so none of them reaches the disk. */
async function readConsoleFiles(): Promise<Map<string, ConsoleFile>> {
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
