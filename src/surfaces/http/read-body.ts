import type { HonoRequest } from "hono";
import { decodeText } from "../../adapters/files/decode-text.ts";
import { readJson } from "../../adapters/read-json.ts";

/** The request's JSON, whatever content type it claims. No body is an empty object. */
export async function readBody(request: HonoRequest): Promise<unknown> {
  const text = decodeText(new Uint8Array(await request.arrayBuffer()), "The request's body");
  return text.trim() === "" ? {} : readJson(text, "The request's body");
}
