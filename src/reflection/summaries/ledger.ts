import { digest } from "../../core/digest.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Anchor, Awaited, Bookmark, Note } from "../../core/records/summary.ts";
import { keyOf } from "./topic.ts";

export interface PendingItem extends Awaited {
  id: string;
  text: string;
  anchors: Anchor[];
  /** Absent for an item that is stored already. */
  source?: StoredMemory;
  by_model?: true;
}

const FIRST_PAGE: Bookmark = {
  sequence: 0,
  outcomes: {},
  evidence_ids: [],
  worked: false,
  feats: [],
  passing: false,
};

/** A summary while its session is being read. Notes are only ever added, and items are opened and closed. */
export class Ledger {
  readonly bookmark: Bookmark;
  /** The memory that closed each item, by the item's id. */
  readonly closed = new Map<string, string>();
  private readonly noted: Map<string, Note>;
  private pending: PendingItem[];

  constructor(notes: readonly Note[] = [], open: readonly PendingItem[] = [], bookmark = FIRST_PAGE) {
    this.noted = new Map(notes.map((note) => [`${note.factor} ${note.key}`, note]));
    this.pending = [...open];
    this.bookmark = structuredClone(bookmark);
  }

  get notes(): Note[] {
    return [...this.noted.values()];
  }

  get open(): readonly PendingItem[] {
    return this.pending;
  }

  find(factor: Note["factor"], key: string): Note | undefined {
    return this.noted.get(`${factor} ${key}`);
  }

  has(factor: Note["factor"]): boolean {
    return this.notes.some((note) => note.factor === factor);
  }

  /** The text is the quote unless given, and the key is the text's. */
  note(factor: Note["factor"], source: StoredMemory, quote: string, details: Partial<Note> = {}): void {
    const { text = quote, key = keyOf(text), anchors = [{ memory_id: source.id, quote }] } = details;
    if (!this.find(factor, key))
      this.noted.set(`${factor} ${key}`, { ...details, factor, key, text, anchors });
  }

  /** Returns the item's id, which depends only on its source and so is the same on every reading. */
  raise(
    source: StoredMemory,
    quote: string,
    item: Awaited & Partial<Pick<PendingItem, "text" | "by_model">>,
  ): string {
    const key = keyOf(item.subject);
    const known = this.pending.find((one) => one.need === item.need && keyOf(one.subject) === key);
    if (known) return known.id;
    const id = `mem_${digest([source.id, quote]).slice(0, 24)}`;
    if (!this.pending.some((one) => one.id === id)) {
      this.pending.push({ text: quote, ...item, id, source, anchors: [{ memory_id: source.id, quote }] });
    }
    return id;
  }

  /** Returns how many items were closed. */
  close(evidence: StoredMemory, isSettled: (item: PendingItem) => boolean): number {
    const settled = this.pending.filter(isSettled);
    for (const { id } of settled) this.closed.set(id, evidence.id);
    this.pending = this.pending.filter((item) => !settled.includes(item));
    if (settled.some(({ need }) => need !== "next_step")) this.bookmark.evidence_ids.push(evidence.id);
    return settled.length;
  }
}
