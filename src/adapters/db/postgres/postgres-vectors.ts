import { sql } from "kysely";
import type { Warning } from "../../../core/errors.ts";
import type { Entry, Similarities, VectorQuery } from "../../../core/ports/memory-records.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import type { EntryList } from "../search/entry-list.ts";
import { EXACT_UP_TO, VectorIndex } from "../search/vector-index.ts";
import { dot, unit } from "../search/vector-math.ts";
import { ownedBy, type SqlScope } from "../sql-scope.ts";
import { query } from "../statements.ts";

/** pgvector's limit. */
const WIDEST_SEARCH = 1000;

const NO_HNSW: Warning = {
  code: "pgvector_missing",
  message:
    "These vectors have no HNSW index, so this process loads and searches them itself. The index needs pgvector 0.8 (`create extension vector`) in a schema that this user may use, and at most 4,000 dimensions.",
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
    return withPgvector(scope, async ({ db }) => {
      await sql`select set_config('hnsw.iterative_scan', 'relaxed_order', true),
        set_config('hnsw.ef_search', ${Math.min(limit, WIDEST_SEARCH)}, true)`.execute(db);
      const { rows } = await sql<Near>`
        select sequence, cast(embedding as halfvec(${dimensions})) <=> ${target} as distance
        from memory_vectors join memories using (sequence)
        where length(vector) = ${dimensions} and model = ${this.model}
          and ${ownedBy(scope, "memories", this.filter)} and state = 'visible'
        order by distance limit ${limit}`.execute(db);
      return rows;
    });
  }

  private compareAll(scope: SqlScope, target: string, { admits, limit }: VectorQuery): Promise<Near[]> {
    const sequences = this.list.entries.filter(admits).map(({ sequence }) => sequence);
    return queryVectors(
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
    const [row] = await queryVectors<{ mean: string | null }>(
      scope,
      "select avg(l2_normalize(embedding)) as mean from memory_vectors where sequence = any(?) and model = ? and length(vector) = ?",
      [first.map(({ sequence }) => sequence), this.model, this.dimensions],
    );
    if (row?.mean) this.mean = { centre: Float32Array.from(JSON.parse(row.mean)), of: first.length };
  }
}

/** Adds pgvector's schema to the search path until the transaction ends. Hosts often keep it in `extensions`. */
const ONTO_PATH = `set_config('search_path', current_setting('search_path') || ', ' || cast(extnamespace as regnamespace), true)
  from pg_extension where extname = 'vector'`;

function withPgvector<T>(scope: SqlScope, work: (scope: SqlScope) => Promise<T>): Promise<T> {
  const run = async (inner: SqlScope): Promise<T> => {
    await query(inner, `select ${ONTO_PATH}`);
    return work(inner);
  };
  return scope.db.isTransaction ? run(scope) : scope.db.transaction().execute((db) => run({ ...scope, db }));
}

function queryVectors<Row>(scope: SqlScope, text: string, parameters: unknown[]): Promise<Row[]> {
  return withPgvector(scope, (inner) => query<Row>(inner, text, parameters));
}

/** pgvector indexes no longer vector. */
const MOST_DIMENSIONS = 4000;

/** For each open database, the lengths of vector that it has tried to index, and those found to be indexed. */
const TRIED = new WeakMap<object, Set<number>>();
const FOUND = new WeakMap<object, Set<number>>();

/**
 * Gives vectors of this length an HNSW index, if pgvector 0.8 is there or can be enabled. The index is over a
 * generated column, so the extension may come at any time, and no insert or dump has to know of it.
 */
export async function prepareHnsw(scope: SqlScope, dimensions: number): Promise<void> {
  const tried = lengthsIn(TRIED, scope);
  if (scope.dialect !== "postgres" || scope.db.isTransaction || tried.has(dimensions)) return;
  if (dimensions <= MOST_DIMENSIONS && !(await hasHnsw(scope, dimensions)))
    await query(scope, creation(dimensions));
  tried.add(dimensions);
}

async function hasHnsw(scope: SqlScope, dimensions: number): Promise<boolean> {
  const found = lengthsIn(FOUND, scope);
  if (found.has(dimensions)) return true;
  const rows = await query(scope, "select where to_regclass(?) is not null", [indexName(dimensions)]);
  if (rows.length > 0) found.add(dimensions);
  return rows.length > 0;
}

/** Without the extension or the right to enable it, this changes nothing, and each search by meaning says so. */
function creation(dimensions: number): string {
  return `do $$ begin
    perform pg_advisory_xact_lock(hashtextextended('hardwon format', 0));
    create extension if not exists vector;
    -- A host's own build has a version such as 0.8.0.google-3.
    perform ${ONTO_PATH} and cast(regexp_match(extversion, '([0-9]+)[.]([0-9]+)') as int[]) >= '{0,8}';
    if not found then return; end if;

    create or replace function hardwon_halfvec(bytes bytea) returns halfvec immutable strict parallel safe
      return cast(array(select (get_byte(bytes, at) # 128) - 128 from generate_series(0, length(bytes) - 1) as at) as halfvec);
    alter table memory_vectors add column if not exists embedding halfvec generated always as
      (case when length(vector) between 1 and ${MOST_DIMENSIONS} then hardwon_halfvec(vector) end) stored;
    -- Without these the planner takes vectors for rare, and walks the graph even for an owner who has few of them.
    create statistics if not exists memory_vector_lengths on (length(vector)) from memory_vectors;
    set local maintenance_work_mem = '256MB';
    create index if not exists ${indexName(dimensions)} on memory_vectors
      using hnsw (cast(embedding as halfvec(${dimensions})) halfvec_cosine_ops) where length(vector) = ${dimensions};
  exception when insufficient_privilege or undefined_file or undefined_object or feature_not_supported then return;
  end $$`;
}

function indexName(dimensions: number): string {
  return `memory_vectors_hnsw_${dimensions}`;
}

function lengthsIn(known: WeakMap<object, Set<number>>, { database }: SqlScope): Set<number> {
  const lengths = known.get(database) ?? new Set();
  known.set(database, lengths);
  return lengths;
}

/** Indexes the vectors that came, and tells the planner how large the tables now are. */
export async function afterLoad(scope: SqlScope, tables: readonly string[]): Promise<void> {
  const lengths = await query<{ length: number }>(
    scope,
    "select distinct length(vector) from memory_vectors where tenant = ?",
    [scope.tenant],
  );
  for (const { length } of lengths) await prepareHnsw(scope, length);
  await query(scope, `analyze ${["search_entries", "search_terms", ...tables].join(", ")}`);
}
