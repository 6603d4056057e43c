import { streamText } from "../../files/read-text-file.ts";
import { decodeLines } from "./decode-lines.ts";
import { type JsonRecord, parseRecord, type Splitter } from "./json-record.ts";
import { type Holding, ValueSplitter } from "./value-splitter.ts";

const HEAD_LENGTH = 1024 * 1024;
const LINES_SAMPLED = 8;
/** The first line that opens JSON. A program's banner or a Markdown fence may stand above it. */
const FIRST_JSON_LINE = /^[ \t]*(?:\{[ \t]*(?:"|$)|\[[ \t]*(?:[{["]|$))/m;

/** The JSON values of a file of any size, whatever its layout. `onRead` hears the bytes read so far. */
export async function* readRecords(
  path: string,
  { onRead, ...holding }: Partial<Holding> & { onRead?: (bytes: number) => void } = {},
): AsyncIterable<JsonRecord> {
  let splitter: Splitter | undefined;
  for await (const text of streamText(path, onRead, decodeLines)) {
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

/** A longer line may be a whole file that was written without line breaks, and is not held whole. */
const LONG_LINE = 4 * 1024 * 1024;

/** JSON Lines. A broken line costs only itself, and a line that is a list gives its items. */
class LineSplitter implements Splitter {
  private held = "";
  private longLine: ValueSplitter | undefined;
  private line = 1;
  private readonly holding: Partial<Holding>;

  constructor(holding: Partial<Holding>) {
    this.holding = holding;
  }

  *push(text: string): Iterable<JsonRecord> {
    for (const [index, piece] of text.split("\n").entries()) {
      if (index > 0) yield* this.end();
      this.held += piece;
      if (this.held.length > LONG_LINE) this.longLine ??= new ValueSplitter(this.line, this.holding);
      if (!this.longLine) continue;
      yield* this.longLine.push(this.held);
      this.held = "";
    }
  }

  *end(): Iterable<JsonRecord> {
    yield* this.longLine?.end() ?? recordsOn(this.line, this.held.trim());
    this.held = "";
    this.longLine = undefined;
    this.line++;
  }
}

function* recordsOn(line: number, text: string): Iterable<JsonRecord> {
  if (text === "" || text.startsWith("//")) return;
  const record = parseRecord(text, line);
  if ("broken" in record) return yield* runTogether(line, text);
  if (!("value" in record && Array.isArray(record.value))) return yield record;
  for (const value of record.value) yield { value, line, length: text.length / record.value.length };
  yield { endOfList: true };
}

/** The values of a line that has several, up to its first fault: what follows that may be the inside of a value. */
function* runTogether(line: number, text: string): Iterable<JsonRecord> {
  const splitter = new ValueSplitter(line);
  for (const record of splitter.push(text)) {
    yield record;
    if ("broken" in record) return;
  }
  yield* splitter.end();
}
