import { HOUR } from "../../../core/clock.ts";
import type { Entry } from "../../../core/ports/memory-records.ts";
import { MEMORY_KINDS, type MemoryKind } from "../../../core/records/memory.ts";
import type { Owner } from "../../../core/records/owner.ts";
import { shelfToken } from "./keyword-index.ts";

/** One owner's turns are one conversation until they pause for this long. */
const LONGEST_PAUSE = HOUR / 2;
const LONGEST_PAUSE_IN_SESSION = 12 * HOUR;
/** A longer conversation has wandered over many topics, and counts as several. */
const LONGEST_THREAD = 50;

export interface EntryRow extends Owner {
  sequence: number;
  kind: MemoryKind;
  role: string | null;
  observation_date: string;
  recorded_at: string;
  term_count: number;
  voice: string | null;
  traits: number;
  mentioned_start: number | null;
  mentioned_end: number | null;
}

/** A collection's entries in memory, with each turn linked to its neighbours. It holds no memory's text. */
export class EntryList {
  readonly entries: Entry[] = [];
  readonly speakers = new Map<string, number>();
  readonly shelves = new Set<string>();
  /** The slots of the entries that have left the index since they were read. None is a turn. */
  readonly withdrawn = new Set<number>();
  threads = 0;
  private readonly tenant: string;
  private readonly sequences: number[] = [];
  /** One copy of each name, for all the entries that have it. */
  private readonly names = new Map<string, string>();
  private readonly owners = new Set<string>();
  private readonly conversations = new Map<string, { last: Entry; turns: number }>();

  constructor(tenant: string) {
    this.tenant = tenant;
  }

  /** Rows must come in the order written. */
  append(row: EntryRow): void {
    const entry = toEntry(row, this.entries.length);
    if (row.voice !== null) {
      entry.speaker = this.names.get(row.voice) ?? row.voice;
      this.names.set(row.voice, entry.speaker);
    }
    const owner = `${row.project_id}\0${row.user_id}\0${row.agent_id}`;
    if (!this.owners.has(owner)) {
      this.owners.add(owner);
      this.shelves.add(shelfToken(this.tenant, row));
    }
    if (row.kind === "episode" && (row.session_id ?? row.voice ?? row.role) !== null) {
      this.link(
        entry,
        `${owner}\0${row.session_id}`,
        row.session_id === null ? LONGEST_PAUSE : LONGEST_PAUSE_IN_SESSION,
      );
      if (row.voice !== null) this.speakers.set(row.voice, (this.speakers.get(row.voice) ?? 0) + 1);
    }
    this.entries.push(entry);
    this.sequences.push(entry.sequence);
    if (entry.thread === entry.slot) this.threads++;
  }

  /** False if it can't be done in place: the turns around an episode would have to be linked anew. */
  withdraw(slot: number): boolean {
    if (this.entries[slot]?.kind === "episode") return false;
    if (!this.withdrawn.has(slot)) this.threads--;
    this.withdrawn.add(slot);
    return true;
  }

  /** The slots of those of `wanted`, which must rise, that are in the list. */
  slotsOf(wanted: readonly number[]): number[] {
    const { sequences } = this;
    const slots: number[] = [];
    let low = 0;
    for (const sequence of wanted) {
      // Sequence numbers rise by one at least, so this is the slot itself wherever the list has no gaps.
      let high = Math.min(sequences.length - 1, low + sequence - (sequences[low] as number));
      if (high >= low && sequences[high] === sequence) low = high;
      while (low < high) {
        const middle = (low + high) >>> 1;
        if ((sequences[middle] as number) < sequence) low = middle + 1;
        else high = middle;
      }
      if (sequences[low] === sequence) slots.push(low);
    }
    return slots;
  }

  private link(entry: Entry, conversation: string, longestPause: number): void {
    const { last, turns = 0 } = this.conversations.get(conversation) ?? {};
    const continues = last !== undefined && Math.abs(entry.observed - last.observed) <= longestPause;
    this.conversations.set(conversation, { last: entry, turns: continues ? turns + 1 : 1 });
    if (!continues) return;
    last.next = entry;
    entry.previous = last;
    if (turns % LONGEST_THREAD !== 0) entry.thread = last.thread;
  }
}

function toEntry(row: EntryRow, slot: number): Entry {
  return {
    slot,
    sequence: Number(row.sequence),
    // The constant, so that a million entries don't each keep a copy of the word.
    kind: MEMORY_KINDS.find((kind) => kind === row.kind) ?? row.kind,
    length: row.term_count,
    speaker: row.voice,
    traits: row.traits,
    mentioned:
      row.mentioned_start === null
        ? null
        : { start: Number(row.mentioned_start), end: Number(row.mentioned_end) },
    observed: Date.parse(row.observation_date),
    recorded: Date.parse(row.recorded_at),
    thread: slot,
    previous: undefined,
    next: undefined,
  };
}
