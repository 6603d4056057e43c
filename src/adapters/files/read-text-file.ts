import { once } from "node:events";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { decoderFor } from "./decode-text.ts";
import { fileProblem, UnreadableFile } from "./unreadable-file.ts";

export const MEGABYTE = 1024 * 1024;

const GZIP = "\x1f\x8b";
/** How files start that people hand over in place of the text in them. */
const CONTAINERS: [start: string, problem: string][] = [
  ["PK\x03\x04", "is a zip archive or a workbook: unpack it, or save it as text"],
  ["\x28\xb5\x2f\xfd", "is packed with zstd: unpack it first"],
  ["\xfd7zXZ", "is packed with xz: unpack it first"],
  ["SQLite format 3", "is an SQLite database, not text"],
];

type OnRead = (bytes: number) => void;

/** All that `streamText` gives. Throws `UnreadableFile`, with the code `too_large` past `longest` characters. */
export async function readTextFile(path: string, longest: number): Promise<string> {
  let text = "";
  try {
    for await (const piece of streamText(path)) {
      text += piece;
      if (text.length > longest) break;
    }
  } catch (cause) {
    throw new UnreadableFile("invalid_input", path, fileProblem(cause), { cause });
  }
  if (text.length <= longest) return text;
  throw new UnreadableFile("too_large", path, `is too large: it holds more than ${longest / MEGABYTE} MB`);
}

/** A file's text in pieces, gzipped or not, with every line ending as `\n`. By default, bytes that aren't valid throw. */
export async function* streamText(
  path: string,
  onRead?: OnRead,
  decode = decodeWhole,
): AsyncIterable<string> {
  let afterReturn = false;
  for await (const piece of decode(unpackedBytes(path, onRead), path)) {
    yield piece.slice(afterReturn && piece.startsWith("\n") ? 1 : 0).replace(/\r\n?/g, "\n");
    afterReturn = piece.endsWith("\r");
  }
}

async function* decodeWhole(chunks: AsyncIterable<Buffer>, path: string): AsyncIterable<string> {
  let decoder: ReturnType<typeof decoderFor> | undefined;
  for await (const chunk of chunks) {
    decoder ??= decoderFor(chunk, path);
    yield decoder(chunk, { stream: true });
  }
  // Throws if the file ends in the middle of a character.
  decoder?.(undefined, { stream: false });
}

async function* unpackedBytes(path: string, onRead?: OnRead): AsyncIterable<Buffer> {
  const file = createReadStream(path, { highWaterMark: MEGABYTE });
  try {
    await once(file, "readable");
    const head: Buffer | null = file.read();
    if (head === null) return;
    file.unshift(head);
    const opening = head.toString("latin1", 0, 16);
    const [, problem] = CONTAINERS.find(([start]) => opening.startsWith(start)) ?? [];
    if (problem) throw new UnreadableFile("invalid_input", path, problem);

    const gunzip = opening.startsWith(GZIP) && createGunzip({ chunkSize: MEGABYTE });
    for await (const chunk of gunzip
      ? pipeline(file, gunzip, (error) => error && gunzip.destroy(error))
      : file) {
      onRead?.(file.bytesRead);
      yield chunk;
    }
  } finally {
    file.destroy();
  }
}
