import { createReadStream } from "node:fs";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { encodingOf } from "../../decode-text.ts";
import { decoded } from "./fields.ts";
import type { JsonRecord, Splitter } from "./json-record.ts";
import { LineSplitter } from "./line-splitter.ts";
import { ValueSplitter } from "./value-splitter.ts";

const CHUNK_BYTES = 1024 * 1024;
const LINES_SAMPLED = 8;

/** The JSON values of a file of any size, whatever its layout and encoding. `onRead` hears the bytes read so far. */
export async function* readRecords(
  path: string,
  onRead?: (bytes: number) => void,
): AsyncIterable<JsonRecord> {
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let splitter: Splitter | undefined;
  for await (const chunk of /\.gz$/i.test(path) ? unzipped(file) : file) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    const text = decoder.decode(chunk, { stream: true });
    splitter ??= isJsonLines(text) ? new LineSplitter() : new ValueSplitter();
    onRead?.(file.bytesRead);
    yield* splitter.push(text);
  }
  yield* splitter?.end() ?? [];
}

function unzipped(file: Readable): Readable {
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  return pipeline(file, gunzip, (error) => error && gunzip.destroy(error));
}

/** Judged by several lines, since the first may be the broken one. */
function isJsonLines(head: string): boolean {
  const lines = head.trimStart().split("\n", LINES_SAMPLED);
  const [first = ""] = lines;
  if (!/^[[{]/.test(first)) return true;
  if (lines.length === 1) return first.startsWith("{");
  if (/^[[{\s]*$/.test(first) || (first.startsWith("[") && /,\s*$/.test(first))) return false;
  return lines.some((line) => /^[[{]/.test(line) && decoded(line) !== line);
}
