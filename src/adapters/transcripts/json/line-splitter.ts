import type { Holding } from "./held-value.ts";
import { type JsonRecord, parseRecord, type Splitter } from "./json-record.ts";
import { ValueSplitter } from "./value-splitter.ts";

/** A longer line may be a whole file that was written without line breaks, and is not held whole. */
const LONG_LINE = 4 * 1024 * 1024;

/** JSON Lines. A broken line costs only itself, and a line that is a list gives its items. */
export class LineSplitter implements Splitter {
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
