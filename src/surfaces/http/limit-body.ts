import type { MiddlewareHandler } from "hono";
import { Refusal } from "./refusal.ts";

/** Hono's own limit needs the global `Request` to be replaced, which a library must not do to its host. */
export function limitBody(maxBytes: number): MiddlewareHandler {
  return async ({ req }, next) => {
    if (Number(req.header("content-length")) > maxBytes) throw tooLarge(maxBytes);
    const stream = req.header("transfer-encoding") === undefined ? null : req.raw.body;
    if (stream)
      req.raw = new Request(req.url, {
        method: req.method,
        headers: req.raw.headers,
        body: await readUpTo(stream, maxBytes),
      });
    await next();
  };
}

async function readUpTo(stream: ReadableStream<Uint8Array>, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream.values({ preventCancel: true })) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function tooLarge(maxBytes: number): Refusal {
  const message = `The request's body is over the limit of ${maxBytes.toLocaleString("en-US")} bytes.`;
  return new Refusal(413, { code: "too_large", message, hint: "Send it in smaller parts." });
}
