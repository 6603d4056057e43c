import { digest } from "../../core/digest.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Anchor, Awaited, Bookmark, Need, Note } from "../../core/records/summary.ts";
import type { Evidence } from "./evidence.ts";
import { settles, WaitingItems } from "./settles.ts";
import { keyOf } from "./topic.ts";

export interface PendingItem extends Awaited {
  id: string;
  text: string;
  anchors: Anchor[];
  /** Absent for an item that is stored already. */
  source?: StoredMemory;
  by_model?: true;
  certain?: boolean;
}

const FIRST_PAGE: Bookmark = {
  sequence: 0,
  outcomes: {},
  evidence_ids: [],
  worked: false,
};

/** What open items can be looked up by. */
type Label = `need ${Need}` | `id ${string}` | `handle ${string}` | `source ${string}`;

/** A summary while its session is being read. Notes are only ever added, and items are opened and closed. */
export class Ledger {
  readonly bookmark: Bookmark;
  /** The memory that closed each item, by the item's id. */
  readonly closed = new Map<string, string>();
  private readonly noted = new Map<string, Note>();
  private readonly byFactor = new Map<Note["factor"], Note[]>();
  private readonly pending = new Map<string, PendingItem>();
  private readonly labelled = new Map<string, Set<PendingItem>>();
  private readonly waiting = new WaitingItems<PendingItem>();

  constructor(notes: readonly Note[] = [], open: readonly PendingItem[] = [], bookmark = FIRST_PAGE) {
    for (const note of notes) this.addNote(note);
    for (const item of open) this.addItem(item);
    this.bookmark = structuredClone(bookmark);
  }

  get notes(): Note[] {
    return [...this.noted.values()];
  }

  get open(): PendingItem[] {
    return [...this.pending.values()];
  }

  notesOf(factor: Note["factor"]): readonly Note[] {
    return this.byFactor.get(factor) ?? [];
  }

  find(factor: Note["factor"], key: string): Note | undefined {
    return this.noted.get(`${factor} ${key}`);
  }

  has(factor: Note["factor"]): boolean {
    return this.byFactor.has(factor);
  }

  openWith(label: Label): PendingItem[] {
    return [...(this.labelled.get(label) ?? [])];
  }

  /** The open items that share a term with `topic`. */
  openAbout(topic: readonly string[]): PendingItem[] {
    return this.waiting.about(topic);
  }

  settledBy(evidence: Evidence): PendingItem[] {
    return this.waiting.concernedBy(evidence).filter((item) => settles(item, evidence, true));
  }

  /** The text is the quote unless given, and the key is the text's. */
  note(factor: Note["factor"], source: StoredMemory, quote: string, details: Partial<Note> = {}): void {
    const { text = quote, key = keyOf(text), anchors = [{ memory_id: source.id, quote }] } = details;
    if (!this.find(factor, key)) this.addNote({ ...details, factor, key, text, anchors });
  }

  /** Returns the item's id, which depends only on its source and so is the same on every reading. */
  raise(
    source: StoredMemory,
    quote: string,
    item: Awaited & Partial<Pick<PendingItem, "text" | "by_model" | "certain">>,
  ): string {
    const [known] = this.labelled.get(matterOf(item)) ?? [];
    if (known) return known.id;
    const id = `mem_${digest([source.id, quote]).slice(0, 24)}`;
    if (!this.pending.has(id)) {
      this.addItem({ text: quote, ...item, id, source, anchors: [{ memory_id: source.id, quote }] });
    }
    return id;
  }

  close(evidence: StoredMemory, settled: readonly PendingItem[]): void {
    for (const item of settled) {
      this.closed.set(item.id, evidence.id);
      this.pending.delete(item.id);
      this.waiting.delete(item);
      for (const label of labelsOf(item)) this.labelled.get(label)?.delete(item);
    }
    if (settled.length > 0) this.bookmark.evidence_ids.push(evidence.id);
  }

  private addNote(note: Note): void {
    this.noted.set(`${note.factor} ${note.key}`, note);
    if (!this.byFactor.get(note.factor)?.push(note)) this.byFactor.set(note.factor, [note]);
  }

  private addItem(item: PendingItem): void {
    this.pending.set(item.id, item);
    this.waiting.add(item);
    for (const label of labelsOf(item))
      this.labelled.set(label, (this.labelled.get(label) ?? new Set()).add(item));
  }
}

function labelsOf(item: PendingItem): string[] {
  const { id, need, handle, source } = item;
  const labels: Label[] = [`id ${id}`, `need ${need}`];
  if (handle !== undefined) labels.push(`handle ${handle}`);
  if (source) labels.push(`source ${source.id}`);
  return [...labels, matterOf(item)];
}

/** The same for two items that ask for the same. */
function matterOf({ need, subject }: Awaited): string {
  return `matter ${need} ${keyOf(subject)}`;
}
