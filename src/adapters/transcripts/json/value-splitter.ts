import { HeldValue, type Holding } from "./held-value.ts";
import { CUT_OFF, INVALID, type JsonRecord, LARGEST_VALUE, type Splitter } from "./json-record.ts";

/** Joining files leaves byte order marks between their values, and a crash leaves NULs. */
const NOT_FILLER = /[^\s,\0]/;

/**
 * JSON documents in any layout. It follows only strings and brackets, to find where each top-level object or
 * item of a top-level list ends, so a list of any length is read one item at a time.
 */
export class ValueSplitter implements Splitter {
  private held: HeldValue | undefined;
  private inList = false;
  private inString = false;
  private escaping = false;
  /** Text outside any value has been named since the last value. */
  private strayed = false;
  private line: number;
  private readonly holding: Holding;

  constructor(firstLine = 1, holding: Partial<Holding> = {}) {
    this.line = firstLine;
    this.holding = { largest: LARGEST_VALUE, ...holding };
  }

  *push(text: string): Iterable<JsonRecord> {
    const marks = /["\\\n[\]{}]/g;
    // Where the text begins that is neither held nor checked yet.
    let start = 0;
    marks.lastIndex = Number(this.escaping);
    this.escaping &&= text === "";
    while (marks.test(text)) {
      const at = marks.lastIndex - 1;
      const mark = text.charAt(at);
      if (!this.held) {
        yield* this.checkGap(text.slice(start, at));
        start = at;
      }
      if (mark === "\n") {
        this.line++;
        // No string spans lines, so one stray quote can't swallow the rest of the file.
        this.inString = false;
      } else if (mark === '"') this.inString = !this.inString;
      else if (mark === "\\") this.escaping = this.inString && ++marks.lastIndex > text.length;
      else if (this.inString) continue;
      else if (mark === "[" && !this.held && !this.inList) {
        this.inList = true;
        start++;
      } else if (mark === "{" || mark === "[") {
        this.held ??= new HeldValue(this.line, this.holding);
        this.held.open(mark, at - start);
      } else if (this.held) {
        this.held.close();
        if (this.held.depth > 0) continue;
        yield* this.release(this.held, text.slice(start, at + 1));
        start = at + 1;
      } else if (mark === "]" && this.inList) {
        this.inList = false;
        start++;
        yield { endOfList: true };
      }
    }
    yield* this.held?.add(text.slice(start)) ?? this.checkGap(text.slice(start));
  }

  *end(): Iterable<JsonRecord> {
    if (this.held) yield this.held.release();
    else if (this.inList) yield { broken: CUT_OFF, line: this.line };
  }

  private *release(held: HeldValue, rest: string): Iterable<JsonRecord> {
    this.held = undefined;
    this.strayed = false;
    yield* held.add(rest);
    yield held.release();
  }

  private *checkGap(text: string): Iterable<JsonRecord> {
    if (this.strayed || !NOT_FILLER.test(text)) return;
    this.strayed = true;
    yield { broken: this.inList ? "an item of the list is no JSON object" : INVALID, line: this.line };
  }
}
