import {
  CUT_OFF,
  INVALID,
  type JsonRecord,
  LARGEST_VALUE,
  lineBreaksIn,
  parseRecord,
  type Splitter,
  TOO_LARGE,
} from "./json-record.ts";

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

export interface Holding {
  /** The most text that is held of one value. */
  largest: number;
  /** Whether a document, seen by its first piece, means the same in pieces. It is then not held for long. */
  isDivisible?: ((piece: unknown) => boolean) | undefined;
}

/** The outermost list that is open, with its places in the held text. */
interface OpenList {
  depth: number;
  inside: number;
  newestItem: number;
  items: number;
  isDivisible?: boolean;
}

// As shares of the largest value.
const SMALL_PIECE = 1 / 32;
const LONGEST_HEAD = SMALL_PIECE / 4;

/**
 * The text of one object or list while it arrives. One that grows too large is handed over in pieces: each has
 * the head, which is all that comes before the outermost list, and the next items of that list.
 */
class HeldValue {
  depth = 0;
  private text = "";
  private isTooLarge = false;
  private list: OpenList | undefined;
  /** Moves on by the lines that are cut, so that a fault in a later item is given its own line. */
  private line: number;
  private readonly holding: Holding;

  constructor(line: number, holding: Holding) {
    this.line = line;
    this.holding = holding;
  }

  /** Notes a bracket that lies `ahead` characters into the text that is yet to be added. */
  open(bracket: string, ahead: number): void {
    const at = this.text.length + ahead;
    if (this.list?.depth === this.depth) {
      this.list.newestItem = at;
      this.list.items++;
    }
    this.depth++;
    if (bracket === "[") this.list ??= { depth: this.depth, inside: at + 1, newestItem: at + 1, items: 0 };
  }

  close(): void {
    if (this.list?.depth === this.depth) this.list = undefined;
    this.depth--;
  }

  *add(more: string): Iterable<JsonRecord> {
    if (this.isTooLarge) return;
    this.text += more;
    if (this.list && this.isDue(this.list)) yield this.cut(this.list);
    else if (this.depth > 0 && this.text.length > this.holding.largest) {
      this.isTooLarge = true;
      this.text = "";
    }
  }

  release(): JsonRecord {
    return this.isTooLarge ? { broken: TOO_LARGE, line: this.line } : parseRecord(this.text, this.line);
  }

  private isDue(list: OpenList): boolean {
    const { largest, isDivisible } = this.holding;
    if (list.items < 2 || list.inside > largest * LONGEST_HEAD) return false;
    if (this.text.length > largest) return true;
    if (!isDivisible || this.text.length < largest * SMALL_PIECE) return false;
    if (list.isDivisible === undefined) {
      const piece = this.pieceOf(list);
      list.isDivisible = "value" in piece && isDivisible(piece.value);
    }
    return list.isDivisible;
  }

  private cut(list: OpenList): JsonRecord {
    const piece = this.pieceOf(list);
    this.line += lineBreaksIn(this.text.slice(list.inside, list.newestItem));
    this.text = this.text.slice(0, list.inside) + this.text.slice(list.newestItem);
    Object.assign(list, { newestItem: list.inside, items: 1 });
    return piece;
  }

  /** All but the newest item, which may not be whole yet. */
  private pieceOf({ newestItem, depth }: OpenList): JsonRecord {
    const text = this.text.slice(0, newestItem).trimEnd();
    return parseRecord(
      `${text.endsWith(",") ? text.slice(0, -1) : text}]${"}".repeat(depth - 1)}`,
      this.line,
    );
  }
}
