import { streamText } from "../../read-text-file.ts";
import type { Holding } from "./held-value.ts";
import { type JsonRecord, parseRecord, type Splitter } from "./json-record.ts";
import { LineSplitter } from "./line-splitter.ts";
import { ValueSplitter } from "./value-splitter.ts";

const HEAD_LENGTH = 1024 * 1024;
const LINES_SAMPLED = 8;
/** The first line that opens JSON. A program's banner or a Markdown fence may stand above it. */
const FIRST_JSON_LINE = /^[ \t]*(?:\{[ \t]*(?:"|$)|\[[ \t]*(?:[{["]|$))/m;

/** The JSON values of a file of any size, whatever its layout and encoding. `onRead` hears the bytes read so far. */
export async function* readRecords(
  path: string,
  { onRead, ...holding }: Partial<Holding> & { onRead?: (bytes: number) => void } = {},
): AsyncIterable<JsonRecord> {
  let splitter: Splitter | undefined;
  for await (const text of streamText(path, onRead)) {
    splitter ??= splitterFor(text, holding);
    yield* splitter.push(text);
  }
  yield* splitter?.end() ?? [];
}

/** The same for a text that is at hand, and whose lines end in `\n`. */
export function* recordsIn(text: string): Iterable<JsonRecord> {
  const splitter = splitterFor(text.slice(0, HEAD_LENGTH), {});
  yield* splitter.push(text);
  yield* splitter.end();
}

function splitterFor(head: string, holding: Partial<Holding>): Splitter {
  return isJsonLines(head) ? new LineSplitter(holding) : new ValueSplitter(1, holding);
}

/** Judged by several lines, since the first may be the broken one. */
function isJsonLines(head: string): boolean {
  const start = head.search(FIRST_JSON_LINE);
  if (start === -1) return true;
  const lines = head.slice(start).trim().split("\n", LINES_SAMPLED);
  const [first = ""] = lines;
  if (lines.length === 1) return first.startsWith("{");
  const whole = lines.filter((line) => /^[[{]/.test(line) && "value" in parseRecord(line, 1)).length;
  const goesOn = /[[{,:]$/.test(first.trimEnd());
  return goesOn ? whole * 2 > lines.length : whole > 0;
}
