import { type RawBuilder, type SqlBool, sql } from "kysely";
import type { Collection, Similarities, VectorQuery } from "../../../core/ports/memory-records.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import { PostgresVectors } from "../postgres/postgres-vectors.ts";
import { ownedBy, type SqlScope } from "../sql-scope.ts";
import { among, query } from "../statements.ts";
import { EntryList, type EntryRow } from "./entry-list.ts";
import { type Head, readHead } from "./head.ts";
import { keywordsOf, termToken } from "./keyword-index.ts";
import { VectorIndex } from "./vector-index.ts";

const MOST_COLLECTIONS = 1000;
const MOST_ENTRIES = 1_250_000;

/** For each open database, its collections from the least to the most recently used. */
const LOADED = new WeakMap<object, Map<string, LoadedCollection>>();

/** The collection that `filter` names, from memory as far as the database hasn't changed. */
export async function collectionOf(scope: SqlScope, filter: OwnerFilter): Promise<Collection> {
  const head = await readHead(scope);
  // What a transaction sees may never be committed, so none of it is kept.
  if (scope.db.isTransaction) return new LoadedCollection(scope.tenant, filter, head).at(scope, head);

  const loaded = LOADED.get(scope.database) ?? new Map<string, LoadedCollection>();
  LOADED.set(scope.database, loaded);
  const { project_id, or_no_project = false, user_id, agent_id, session_id } = filter;
  const { tenant, viewer } = scope;
  const key = JSON.stringify({ tenant, viewer, project_id, or_no_project, user_id, agent_id, session_id });
  const kept = loaded.get(key);
  const current =
    kept && (await kept.follows(scope, head)) ? kept : new LoadedCollection(scope.tenant, filter, head);
  loaded.delete(key);
  loaded.set(key, current);

  const sizeBefore = current.size;
  const collection = await current.at(scope, head);
  if (current !== kept || current.size > sizeBefore) evict(loaded);
  return collection;
}

export function dropCollections(scope: SqlScope): void {
  LOADED.delete(scope.database);
}

function evict(loaded: Map<string, LoadedCollection>): void {
  let entries = 0;
  for (const { size } of loaded.values()) entries += size;
  for (const [key, { size }] of loaded) {
    if (loaded.size === 1 || (loaded.size <= MOST_COLLECTIONS && entries <= MOST_ENTRIES)) return;
    loaded.delete(key);
    entries -= size;
  }
}

/** Rows that are read in small numbers are collected young, which keeps a large store's peak memory down. */
const ROWS_PER_READ = 1000;
const WIDEST_READ = 32_000;
/** Withdrawn entries still take room, so a collection with this many is read afresh. */
const MOST_WITHDRAWN = 2000;

/** What a process holds of one owner's memories during one epoch. It catches up by reading only what is new. */
class LoadedCollection {
  private readonly epoch: string | null;
  private readonly filter: OwnerFilter;
  private readonly list: EntryList;
  private readonly postings: KeptPostings;
  private readonly vectors = new Map<string, VectorIndex | PostgresVectors>();
  private loadedTo = 0;
  private changesSeen: number;
  private loading: Promise<unknown> = Promise.resolve();

  constructor(tenant: string, filter: OwnerFilter, head: Head) {
    this.list = new EntryList(tenant);
    this.postings = new KeptPostings(this.list);
    this.filter = filter;
    this.epoch = head.epoch;
    this.changesSeen = head.changeCount;
  }

  get size(): number {
    return this.list.entries.length;
  }

  /** Takes in the changes to what it has loaded. If it can't, it must be replaced. */
  async follows(scope: SqlScope, { epoch, changeCount, changed }: Head): Promise<boolean> {
    const unseen = changeCount - this.changesSeen;
    if (epoch !== this.epoch || unseen > changed.length) return false;
    if (unseen <= 0) return true;

    const { list } = this;
    const sequences = changed.slice(-unseen);
    return this.inTurn(async () => {
      const rows = await this.read(scope, sql`memories.sequence in (${sql.join(sequences)})`);
      const findable = new Set(rows.map((row) => Number(row.sequence)));
      for (const sequence of sequences.filter((changed) => changed <= this.loadedTo)) {
        const [slot] = list.slotsOf([sequence]);
        if (findable.has(sequence)) {
          if (slot === undefined || list.withdrawn.has(slot)) return false;
        } else if (slot !== undefined && !list.withdraw(slot)) return false;
      }
      this.changesSeen = Math.max(this.changesSeen, changeCount);
      return list.withdrawn.size <= MOST_WITHDRAWN;
    });
  }

  async at(scope: SqlScope, head: Head): Promise<Collection> {
    if (this.loadedTo < head.sequence) await this.inTurn(() => this.catchUp(scope, head));
    const { entries, withdrawn, speakers, threads } = this.list;
    return {
      entries,
      withdrawn,
      speakers,
      threads,
      holding: (terms) => this.postings.holding(scope, terms),
      similarTo: (asked) => this.similarTo(scope, head, asked),
    };
  }

  private async similarTo(scope: SqlScope, head: Head, asked: VectorQuery): Promise<Similarities> {
    const key = `${asked.vector.length} ${asked.model}`;
    const index = this.vectors.get(key) ?? this.newIndex(scope, asked);
    this.vectors.set(key, index);
    await this.inTurn(() => index.catchUp(scope, head.vectorSerial));
    const found = await index.similarTo(scope, asked);
    if (found.lacking === 0 || this.list.withdrawn.size === 0) return found;
    return { ...found, lacking: Math.max(0, found.lacking - (await this.withdrawnLacking(scope, asked))) };
  }

  /** An index counts them among those that lack a vector, though nobody needs to embed them. */
  private async withdrawnLacking(scope: SqlScope, { model, vector }: VectorQuery): Promise<number> {
    const { entries, withdrawn } = this.list;
    const sequences = [...withdrawn].map((slot) => entries[slot]?.sequence);
    const [wanted, list] = among(scope, "sequence", sequences);
    const embedded = await query(
      scope,
      `select sequence from memory_vectors where ${wanted} and model = ? and length(vector) = ?`,
      [list, model, vector.length],
    );
    return sequences.length - embedded.length;
  }

  private newIndex({ dialect }: SqlScope, { model, vector }: VectorQuery): VectorIndex | PostgresVectors {
    return dialect === "sqlite"
      ? new VectorIndex(this.list, model, vector.length)
      : new PostgresVectors(this.list, this.filter, model, vector.length);
  }

  private async catchUp(scope: SqlScope, head: Head): Promise<void> {
    let span = ROWS_PER_READ;
    while (this.loadedTo < head.sequence) {
      const last = Math.min(this.loadedTo + span, head.sequence);
      const rows = await this.read(scope, sql`memories.sequence between ${this.loadedTo + 1} and ${last}`);
      // Sorting in SQL would tempt the planner away from the owner's index.
      for (const row of rows.sort((a, b) => a.sequence - b.sequence)) this.list.append(row);
      this.loadedTo = last;
      span = rows.length < ROWS_PER_READ / 2 ? Math.min(span * 2, WIDEST_READ) : ROWS_PER_READ;
    }
  }

  private read(scope: SqlScope, range: RawBuilder<SqlBool>): Promise<EntryRow[]> {
    return scope.db
      .selectFrom("memories")
      .innerJoin("search_entries", "search_entries.sequence", "memories.sequence")
      .select(["memories.sequence", "kind", "role", "observation_date", "recorded_at"])
      .select(["project_id", "user_id", "agent_id", "session_id"])
      .select(["term_count", "voice", "traits", "mentioned_start", "mentioned_end"])
      .where(ownedBy(scope, "memories", this.filter))
      .where(range)
      .where("state", "=", "visible")
      .execute();
  }

  /** Calls that arrive together load one after the other, so that nothing is appended twice. */
  private inTurn<T>(load: () => Promise<T>): Promise<T> {
    const turn = this.loading.then(load, load);
    this.loading = turn;
    return turn;
  }
}

/** A shorter list costs no more to read again than its look-up does. */
const SHORTEST_KEPT = 32;
const KEPT_PER_ENTRY = 8;

interface Postings {
  slots: number[];
  /** The last sequence number that was searched. */
  upTo: number;
}

/** Looks terms up, and keeps the long lists, so that a common word is read once and then only caught up. */
class KeptPostings {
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
