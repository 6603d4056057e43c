import { codeOf } from "../../../core/errors.ts";
import { type Encoding, encodingOf } from "../../files/decode-text.ts";

/** Half a surrogate pair, which no valid bytes decode to. */
const INVALID_MARK = "\ud800";

const NEWLINE: Record<Encoding, Buffer> = {
  "utf-8": Buffer.of(0x0a),
  "utf-16le": Buffer.of(0x0a, 0),
  "utf-16be": Buffer.of(0, 0x0a),
};

/**
 * Decodes a file in which one bad line must not cost the others. Such a line keeps its quotes and brackets, so that
 * what follows is still found, and is marked so that `invalidAt` keeps it from being read.
 */
export async function* decodeLines(chunks: AsyncIterable<Buffer>): AsyncIterable<string> {
  let encoding: Encoding | undefined;
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const isFirst = encoding === undefined;
    encoding ??= encodingOf(chunk);
    const bytes = Buffer.concat([rest, chunk]);
    const end = endOfWholeCharacters(bytes, encoding);
    rest = bytes.subarray(end);
    const text = decode(bytes.subarray(0, end), encoding);
    yield isFirst ? text.replace(/^\ufeff/, "") : text;
  }
  if (encoding && rest.length > 0) yield decode(rest, encoding);
}

/** The first place where the text's bytes were not valid, or -1. */
export function invalidAt(text: string): number {
  return text.isWellFormed() ? -1 : text.search(/\p{Surrogate}/u);
}

function decode(bytes: Buffer, encoding: Encoding): string {
  const marked = (line: Buffer): string =>
    new TextDecoder(encoding).decode(line).replaceAll("\ufffd", INVALID_MARK);
  return (
    validText(bytes, encoding) ??
    linesOf(bytes, NEWLINE[encoding])
      .map((line) => validText(line, encoding) ?? marked(line))
      .join("")
  );
}

function validText(bytes: Buffer, encoding: Encoding): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch (error) {
    if (codeOf(error) === "ERR_ENCODING_INVALID_ENCODED_DATA") return undefined;
    throw error;
  }
}

function linesOf(bytes: Buffer, newline: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  let start = 0;
  for (let at = bytes.indexOf(newline); at !== -1; at = bytes.indexOf(newline, at + 1)) {
    if (at % newline.length !== 0) continue;
    lines.push(bytes.subarray(start, at + newline.length));
    start = at + newline.length;
  }
  return [...lines, bytes.subarray(start)];
}

/** A chunk may end in the middle of a character, which then waits for the next. */
function endOfWholeCharacters(bytes: Buffer, encoding: Encoding): number {
  if (encoding === "utf-8") {
    const last = bytes.findLastIndex((byte) => byte < 0x80 || byte >= 0xc0);
    return (bytes[last] ?? 0) >= 0xc0 && bytes.length - last < 4 ? last : bytes.length;
  }
  const end = bytes.length - (bytes.length % 2);
  const high = bytes[encoding === "utf-16le" ? end - 1 : end - 2] ?? 0;
  const opensPair = high >= 0xd8 && high <= 0xdb;
  return opensPair ? end - 2 : end;
}
