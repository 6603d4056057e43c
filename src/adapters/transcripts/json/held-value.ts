import { type JsonRecord, parseRecord, TOO_LARGE } from "./json-record.ts";

/** What comes before a list is repeated in every piece, so it must be a small share of one. */
const LARGEST_HEAD_SHARE = 1 / 8;

/**
 * The text of one object or list while it arrives. If that outgrows `largest`, it is handed over in pieces: each has
 * the fields that come before the outermost list, and the next items of that list.
 */
export class HeldValue {
  depth = 0;
  private text: string | undefined = "";
  /** The outermost open list, with the places in `text` of its inside and of its newest item. */
  private list: { depth: number; inside: number; newest: number } | undefined;
  private readonly line: number;
  private readonly largest: number;

  constructor(line: number, largest: number) {
    this.line = line;
    this.largest = largest;
  }

  /** Notes a bracket that lies `ahead` characters into the text that is yet to be added. */
  open(bracket: string, ahead: number): void {
    const at = (this.text?.length ?? 0) + ahead;
    if (this.list?.depth === this.depth) this.list.newest = at;
    this.depth++;
    if (bracket === "[") this.list ??= { depth: this.depth, inside: at + 1, newest: 0 };
  }

  close(): void {
    if (this.list?.depth === this.depth) this.list = undefined;
    this.depth--;
  }

  *add(more: string): Iterable<JsonRecord> {
    if (this.text === undefined) return;
    this.text += more;
    if (this.text.length <= this.largest || this.depth === 0) return;
    const { text, list } = this;
    const items = list ? text.slice(list.inside, Math.max(list.inside, list.newest)).trim() : "";
    if (!list || items === "" || list.inside > this.largest * LARGEST_HEAD_SHARE) {
      this.text = undefined;
      return;
    }
    const head = text.slice(0, list.inside);
    this.text = head + text.slice(list.newest);
    list.newest = list.inside;
    yield parseRecord(`${head}${items.replace(/,$/, "")}]${"}".repeat(list.depth - 1)}`, this.line);
  }

  release(): JsonRecord {
    return this.text === undefined
      ? { broken: TOO_LARGE, line: this.line }
      : parseRecord(this.text, this.line);
  }
}
