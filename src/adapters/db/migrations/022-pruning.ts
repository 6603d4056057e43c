import type { Schema } from "./schema.ts";

/** Lets a memory's text change in one way: as it is marked pruned. A run's id names its tenant, so the events' indexes leave that out. */
export async function pruning(schema: Schema): Promise<void> {
  const isSqlite = schema.dialect === "sqlite";
  const refusal = isSqlite
    ? "begin select raise(abort, 'memories is append-only'); end"
    : "execute function memories_refuse()";
  const isPruned = (row: string): string => `${row}.metadata like '%"pruned":true%'`;
  await schema.run(
    `drop trigger memories_frozen${isSqlite ? "" : " on memories"}`,
    `create trigger memories_frozen before update of id, kind, origin, observation_date, recorded_at on memories
     for each row ${refusal}`,
    `create trigger memories_text_frozen before update of text on memories
     for each row when (${isPruned("old")} or not ${isPruned("new")}) ${refusal}`,
    "drop index run_events_in_order",
    "create unique index run_events_in_order on run_events (run_id, ordinal)",
    "drop index run_events_by_key",
    "create unique index run_events_by_key on run_events (event_key, run_id)",
    "drop index run_events_by_fingerprint",
    "create index run_events_by_fingerprint on run_events (fingerprint) where fingerprint is not null",
  );
}
