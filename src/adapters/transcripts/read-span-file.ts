import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import type { JsonRecord } from "./json/json-record.ts";

export const SPAN_FILE = /\.(?:pb|binpb|protobuf|otlp)(?:\.gz)?$/i;

const LENGTH_BYTES = 4;

/** The export requests in a protobuf file: one as it was posted, or the Collector's, each after its length. */
export async function* readSpanFile(path: string): AsyncIterable<JsonRecord> {
  const { decodeOtlp } = await import("../otlp-protobuf.ts");
  const file = createReadStream(path);
  const bytes = await (/\.gz$/i.test(path) ? pipeline(file, createGunzip(), buffer) : buffer(file));
  // A request opens with the tag of its first field, which as a length would be 168 MB or more.
  const isFramed = bytes[0] !== 0x0a;
  for (let at = 0, line = 1; at < bytes.length; line++) {
    const from = isFramed ? at + LENGTH_BYTES : 0;
    at = isFramed && from <= bytes.length ? from + bytes.readUInt32BE(at) : Math.max(from, bytes.length);
    if (at > bytes.length) yield { line, broken: "the file ends inside it" };
    else yield { line, value: decodeOtlp(bytes.subarray(from, at)), length: at - from };
  }
}
