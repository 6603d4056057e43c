import type { Collection, Similarities, VectorQuery } from "../../../core/ports/search-records.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import { ownedBy } from "../owned-by.ts";
import { PostgresVectors } from "../postgres/postgres-vectors.ts";
import type { SqlScope } from "../sql-scope.ts";
import { EntryList, type EntryRow } from "./entry-list.ts";
import type { Head } from "./head.ts";
import { KeptPostings } from "./kept-postings.ts";
import { VectorIndex } from "./vector-index.ts";

/** Rows that are read in small numbers are collected young, which keeps a large store's peak memory down. */
const ROWS_PER_READ = 1000;
const WIDEST_READ = 32_000;

/** What a process holds of one owner's memories during one epoch. It catches up by reading only what is new. */
export class LoadedCollection {
  readonly epoch: string | null;
  private readonly filter: OwnerFilter;
  private readonly list: EntryList;
  private readonly postings: KeptPostings;
  private readonly vectors = new Map<string, VectorIndex | PostgresVectors>();
  private loadedTo = 0;
  private loading: Promise<unknown> = Promise.resolve();

  constructor(tenant: string, filter: OwnerFilter, epoch: string | null) {
    this.list = new EntryList(tenant);
    this.postings = new KeptPostings(this.list);
    this.filter = filter;
    this.epoch = epoch;
  }

  get size(): number {
    return this.list.entries.length;
  }

  async at(scope: SqlScope, head: Head): Promise<Collection> {
    if (this.loadedTo < head.sequence) await this.inTurn(() => this.catchUp(scope, head));
    const { entries, speakers, threads } = this.list;
    return {
      entries,
      speakers,
      threads,
      holding: (terms) => this.postings.holding(scope, terms),
      similarTo: (query) => this.similarTo(scope, head, query),
    };
  }

  private async similarTo(scope: SqlScope, head: Head, query: VectorQuery): Promise<Similarities> {
    const key = `${query.vector.length} ${query.model}`;
    const index = this.vectors.get(key) ?? this.newIndex(scope, query);
    this.vectors.set(key, index);
    await this.inTurn(() => index.catchUp(scope, head.vectorSerial));
    return index.similarTo(scope, query);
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
      const rows = await this.read(scope, this.loadedTo + 1, last);
      // Sorting in SQL would tempt the planner away from the owner's index.
      for (const row of rows.sort((a, b) => a.sequence - b.sequence)) this.list.append(row);
      this.loadedTo = last;
      span = rows.length < ROWS_PER_READ / 2 ? Math.min(span * 2, WIDEST_READ) : ROWS_PER_READ;
    }
  }

  private read(scope: SqlScope, first: number, last: number): Promise<EntryRow[]> {
    return scope.db
      .selectFrom("memories")
      .innerJoin("search_entries", "search_entries.sequence", "memories.sequence")
      .select(["memories.sequence", "kind", "role", "observation_date", "recorded_at"])
      .select(["project_id", "user_id", "agent_id", "session_id"])
      .select(["term_count", "voice", "traits", "mentioned_start", "mentioned_end"])
      .where(ownedBy(scope, "memories", this.filter))
      .where((row) => row.between("memories.sequence", first, last))
      .where("state", "=", "visible")
      .execute();
  }

  /** Calls that arrive together load one after the other, so that nothing is appended twice. */
  private inTurn(load: () => Promise<void>): Promise<void> {
    const turn = this.loading.then(load, load);
    this.loading = turn;
    return turn;
  }
}
