import { type Kysely, sql } from "kysely";
import type { Warning } from "../../../core/errors.ts";
import type { Entry, Similarities, VectorQuery } from "../../../core/ports/memory-records.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import { ownedBy } from "../owned-by.ts";
import type { EntryList } from "../search/entry-list.ts";
import { query } from "../search/statements.ts";
import { EXACT_UP_TO, VectorIndex } from "../search/vector-index.ts";
import { dot, unit } from "../search/vector-math.ts";
import type { SqlScope } from "../sql-scope.ts";
import type { Tables } from "../tables.ts";
import { hasHnsw } from "./hnsw.ts";

/** pgvector's limit. */
const WIDEST_SEARCH = 1000;

const NO_HNSW: Warning = {
  code: "pgvector_missing",
  message:
    "These vectors have no HNSW index, so this process loads and searches them itself. The index needs pgvector 0.8 (`create extension vector`) and at most 4,000 dimensions.",
};

interface Near {
  sequence: number;
  distance: number;
}

/**
 * One model's vectors of one collection. A small collection is compared exactly in this process, as on SQLite.
 * A large one stays in the database, and is searched through its HNSW index.
 */
export class PostgresVectors {
  private readonly list: EntryList;
  private readonly filter: OwnerFilter;
  private readonly model: string;
  private readonly dimensions: number;
  private inProcess: VectorIndex | undefined;
  private indexed = false;
  /** Of the unit vectors that came first, and how many those are. */
  private mean = { centre: new Float32Array(), of: 0 };
  /** The sequence numbers of the entries with no vector. */
  private lacking: number[] = [];
  private seen = { slots: 0, serial: 0 };

  constructor(list: EntryList, filter: OwnerFilter, model: string, dimensions: number) {
    this.list = list;
    this.filter = filter;
    this.model = model;
    this.dimensions = dimensions;
    this.inProcess = new VectorIndex(list, model, dimensions);
  }

  async catchUp(scope: SqlScope, serial: number): Promise<void> {
    this.indexed = await hasHnsw(scope, this.dimensions);
    const slots = this.list.entries.length;
    if (!this.indexed || slots <= EXACT_UP_TO) return this.inProcess?.catchUp(scope, serial);
    if (slots === this.seen.slots && serial <= this.seen.serial) return;

    const unchecked = this.list.entries.slice(this.seen.slots, slots).map(({ sequence }) => sequence);
    const lacking = await query<{ wanted: number }>(
      scope,
      `select wanted from unnest(cast(? as bigint[])) as wanted where not exists
       (select from memory_vectors where sequence = wanted and model = ? and length(vector) = ?)`,
      [this.lacking.concat(unchecked), this.model, this.dimensions],
    );
    this.lacking = lacking.map(({ wanted }) => wanted);
    if (this.mean.of < Math.min(EXACT_UP_TO, slots - lacking.length)) await this.findMean(scope);
    this.seen = { slots, serial };
    this.inProcess = undefined;
  }

  async similarTo(scope: SqlScope, asked: VectorQuery): Promise<Similarities> {
    if (this.inProcess) {
      const found = await this.inProcess.similarTo(scope, asked);
      return this.indexed || found.nearest.length === 0 ? found : { ...found, warning: NO_HNSW };
    }
    const direction = unit(asked.vector);
    const target = `[${direction.join()}]`;
    const admitted = (near: Near[]): Similarities["nearest"] =>
      this.entriesOf(near).filter(({ entry }) => asked.admits(entry));
    let nearest = admitted(await this.walkGraph(scope, target, asked.limit));
    // The graph holds every owner's vectors and knows nothing of dates and kinds, so it can come back short.
    if (nearest.length < asked.limit / 2) nearest = admitted(await this.compareAll(scope, target, asked));
    return {
      nearest: nearest.sort((a, b) => b.similarity - a.similarity),
      background: this.mean.of === 0 ? undefined : dot(direction, this.mean.centre),
      lacking: this.lacking.length,
    };
  }

  private walkGraph(scope: SqlScope, target: string, limit: number): Promise<Near[]> {
    const dimensions = sql.lit(this.dimensions);
    const search = async (db: Kysely<Tables>): Promise<Near[]> => {
      await sql`select set_config('hnsw.iterative_scan', 'relaxed_order', true),
        set_config('hnsw.ef_search', ${Math.min(limit, WIDEST_SEARCH)}, true)`.execute(db);
      const { rows } = await sql<Near>`
        select sequence, cast(embedding as halfvec(${dimensions})) <=> ${target} as distance
        from memory_vectors join memories using (sequence)
        where length(vector) = ${dimensions} and model = ${this.model}
          and ${ownedBy(scope, "memories", this.filter)} and state = 'visible'
        order by distance limit ${limit}`.execute(db);
      return rows;
    };
    return scope.db.isTransaction ? search(scope.db) : scope.db.transaction().execute(search);
  }

  private compareAll(scope: SqlScope, target: string, { admits, limit }: VectorQuery): Promise<Near[]> {
    const sequences = this.list.entries.filter(admits).map(({ sequence }) => sequence);
    return query(
      scope,
      `select sequence, embedding <=> ? as distance from memory_vectors
       where sequence = any(?) and model = ? and length(vector) = ? order by distance limit ?`,
      [target, sequences, this.model, this.dimensions, limit],
    );
  }

  private entriesOf(near: Near[]): Similarities["nearest"] {
    return near.flatMap(({ sequence, distance }) =>
      this.list.slotsOf([sequence]).map((slot) => ({
        entry: this.list.entries[slot] as Entry,
        // A vector of zeros has no distance from any other.
        similarity: 1 - distance || 0,
      })),
    );
  }

  private async findMean(scope: SqlScope): Promise<void> {
    const lacking = new Set(this.lacking);
    const first = this.list.entries.filter(({ sequence }) => !lacking.has(sequence)).slice(0, EXACT_UP_TO);
    const [row] = await query<{ mean: string | null }>(
      scope,
      "select avg(l2_normalize(embedding)) as mean from memory_vectors where sequence = any(?) and model = ? and length(vector) = ?",
      [first.map(({ sequence }) => sequence), this.model, this.dimensions],
    );
    if (row?.mean) this.mean = { centre: Float32Array.from(JSON.parse(row.mean)), of: first.length };
  }
}
