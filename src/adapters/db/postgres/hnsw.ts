import { query } from "../search/statements.ts";
import type { SqlScope } from "../sql-scope.ts";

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

export async function hasHnsw(scope: SqlScope, dimensions: number): Promise<boolean> {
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
    perform from pg_extension where extname = 'vector' and cast(string_to_array(extversion, '.') as int[]) >= '{0,8}';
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
