import { type JsonRecord, LARGEST_VALUE, parseRecord, type Splitter, TOO_LARGE } from "./json-record.ts";

/** JSON Lines. A broken line costs only itself, and a line that is a list gives its items. */
export class LineSplitter implements Splitter {
  private held: string | undefined = "";
  private line = 1;

  *push(text: string): Iterable<JsonRecord> {
    for (const [index, piece] of text.split("\n").entries()) {
      if (index > 0) yield* this.end();
      if (this.held === undefined) continue;
      this.held = this.held.length + piece.length > LARGEST_VALUE ? undefined : this.held + piece;
    }
  }

  *end(): Iterable<JsonRecord> {
    const line = this.line++;
    const text = this.held?.trim();
    this.held = "";
    if (text === "") return;
    const record = text === undefined ? { broken: TOO_LARGE, line } : parseRecord(text, line);
    if (!("value" in record && Array.isArray(record.value))) return yield record;
    for (const value of record.value) yield { value, line, length: 0 };
    yield { endOfList: true };
  }
}
