import { type JsonRecord, LARGEST_VALUE, parseRecord, type Splitter, TOO_LARGE } from "./json-record.ts";

/**
 * JSON documents in any layout. It follows only strings and brackets, to find where each top-level object or
 * item of a top-level list ends, so a list of any length is read one item at a time.
 */
export class ValueSplitter implements Splitter {
  private held: string | undefined = "";
  private depth = 0;
  private inList = false;
  private inString = false;
  private escaping = false;
  private line = 1;
  private firstLine = 1;

  *push(text: string): Iterable<JsonRecord> {
    const marks = /["\\\n[\]{}]/g;
    let start = 0;
    marks.lastIndex = Number(this.escaping);
    this.escaping &&= text === "";
    while (marks.test(text)) {
      const at = marks.lastIndex - 1;
      const mark = text[at];
      if (mark === "\n") {
        this.line++;
        // No string spans lines, so one stray quote can't swallow the rest of the file.
        this.inString = false;
      } else if (mark === '"') this.inString = !this.inString;
      else if (mark === "\\") this.escaping = ++marks.lastIndex > text.length;
      else if (this.inString) continue;
      else if (mark === "{" || mark === "[") {
        if (this.opensValue(mark)) start = at;
      } else yield* this.close(() => text.slice(start, at + 1));
    }
    if (this.depth > 0) this.hold(text.slice(start));
  }

  *end(): Iterable<JsonRecord> {
    if (this.depth > 0) yield this.release();
    else if (this.inList) yield { broken: "the JSON is cut off", line: this.line };
  }

  private opensValue(bracket: string): boolean {
    if (this.depth === 0 && bracket === "[" && !this.inList) {
      this.inList = true;
      return false;
    }
    if (this.depth === 0) this.firstLine = this.line;
    return ++this.depth === 1;
  }

  private *close(rest: () => string): Iterable<JsonRecord> {
    if (this.depth === 0) {
      this.inList = false;
      yield { endOfList: true };
    } else if (--this.depth === 0) {
      this.hold(rest());
      yield this.release();
    }
  }

  private hold(text: string): void {
    if (this.held === undefined) return;
    this.held = this.held.length + text.length > LARGEST_VALUE ? undefined : this.held + text;
  }

  private release(): JsonRecord {
    const { held, firstLine: line } = this;
    this.held = "";
    return held === undefined ? { broken: TOO_LARGE, line } : parseRecord(held, line);
  }
}
