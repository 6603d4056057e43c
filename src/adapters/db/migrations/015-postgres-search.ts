import type { Schema } from "./schema.ts";

/** What search needs on PostgreSQL alone. pgvector is optional, so its parts are no migration's. */
export async function postgresSearch(schema: Schema): Promise<void> {
  if (schema.dialect !== "postgres") return;
  await schema.table(
    "search_terms",
    "sequence bigint not null references memories (sequence), tokens tsvector not null",
  );
  await schema.run(
    "create index search_terms_by_memory on search_terms (sequence)",
    // Every search would have to read through the list of pending entries.
    "create index search_terms_by_token on search_terms using gin (tokens) with (fastupdate = off)",
    "create index search_entries_by_tenant on search_entries (tenant, sequence)",
    "create index memories_by_tenant on memories (tenant, sequence)",
    "create index memory_vectors_by_tenant on memory_vectors (tenant, serial)",
  );
}
