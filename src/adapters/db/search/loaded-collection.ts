import { type RawBuilder, type SqlBool, sql } from "kysely";
import type { Collection, Similarities, VectorQuery } from "../../../core/ports/search-records.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import { ownedBy } from "../owned-by.ts";
import { PostgresVectors } from "../postgres/postgres-vectors.ts";
import type { SqlScope } from "../sql-scope.ts";
import { EntryList, type EntryRow } from "./entry-list.ts";
import type { Head } from "./head.ts";
import { KeptPostings } from "./kept-postings.ts";
import { among, query } from "./statements.ts";
import { VectorIndex } from "./vector-index.ts";

/** Rows that are read in small numbers are collected young, which keeps a large store's peak memory down. */
const ROWS_PER_READ = 1000;
const WIDEST_READ = 32_000;
/** Withdrawn entries still take room, so a collection with this many is read afresh. */
const MOST_WITHDRAWN = 2000;

/** What a process holds of one owner's memories during one epoch. It catches up by reading only what is new. */
export class LoadedCollection {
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
