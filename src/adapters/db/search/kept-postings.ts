import type { SqlScope } from "../sql-scope.ts";
import type { EntryList } from "./entry-list.ts";
import { keywordsOf } from "./keywords-of.ts";
import { termToken } from "./tokens.ts";

/** A shorter list costs no more to read again than its look-up does. */
const SHORTEST_KEPT = 32;
const KEPT_PER_ENTRY = 8;

interface Postings {
  slots: number[];
  /** The last sequence number that was searched. */
  upTo: number;
}

/** Looks terms up, and keeps the long lists, so that a common word is read once and then only caught up. */
export class KeptPostings {
  private readonly list: EntryList;
  /** By token, from the least to the most recently used. */
  private readonly kept = new Map<string, Postings>();
  private size = 0;

  constructor(list: EntryList) {
    this.list = list;
  }

  async holding(scope: SqlScope, terms: readonly string[]): Promise<number[][]> {
    const { entries, shelves, withdrawn } = this.list;
    const last = entries.at(-1)?.sequence ?? 0;
    const nothingYet: Postings = { slots: [], upTo: (entries[0]?.sequence ?? 1) - 1 };
    const found = new Map(terms.map((term) => [term, this.kept.get(termToken(term)) ?? nothingYet]));

    for (const upTo of new Set([...found.values()].map((known) => known.upTo))) {
      if (upTo >= last) continue;
      const behind = [...found].filter(([, known]) => known.upTo === upTo);
      const reach = { shelves, first: upTo + 1, last };
      const fresh = await keywordsOf(scope).postings(
        scope,
        behind.map(([term]) => term),
        reach,
      );
      for (const [index, [term, { slots }]] of behind.entries()) {
        found.set(term, { slots: slots.concat(this.list.slotsOf(fresh[index] ?? [])), upTo: last });
      }
    }
    for (const [term, known] of found)
      if (known.slots.length >= SHORTEST_KEPT) this.keep(termToken(term), known);
    const lists = terms.map((term) => found.get(term)?.slots ?? []);
    return withdrawn.size === 0 ? lists : lists.map((slots) => slots.filter((slot) => !withdrawn.has(slot)));
  }

  private keep(token: string, known: Postings): void {
    this.drop(token);
    this.kept.set(token, known);
    this.size += known.slots.length;
    for (const oldest of this.kept.keys()) {
      if (this.size <= KEPT_PER_ENTRY * this.list.entries.length) return;
      this.drop(oldest);
    }
  }

  private drop(token: string): void {
    this.size -= this.kept.get(token)?.slots.length ?? 0;
    this.kept.delete(token);
  }
}
