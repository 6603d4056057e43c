import type { Schema } from "./schema.ts";

/** PostgreSQL's counterpart of SQLite's FTS5 table. pgvector is optional, so its parts are no migration's. */
export async function postgresSearch(schema: Schema): Promise<void> {
  if (schema.dialect !== "postgres") return;
  await schema.run(
    "create table search_terms (rowid bigint not null references memories (sequence) on delete cascade, tokens tsvector not null)",
    "create view sqlite_sequence as select 0 as seq, 'memories' as name",
    "create index search_terms_by_memory on search_terms (rowid)",
    // Every search reads through the whole list of pending entries, so it is kept as short as it can be.
    "create index search_terms_by_token on search_terms using gin (tokens) with (gin_pending_list_limit = 64)",
    "create index search_entries_by_tenant on search_entries (tenant, sequence)",
    "create index memory_vectors_by_tenant on memory_vectors (tenant, serial)",
  );
}
