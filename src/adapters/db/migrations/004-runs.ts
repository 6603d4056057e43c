import type { Schema } from "./schema.ts";

export async function runs(schema: Schema): Promise<void> {
  await schema.table(
    "runs",
    `id text primary key,
     session_id text not null,
     thread text not null,
     label text,
     source text not null,
     task text not null,
     task_memory_id text,
     task_class text,
     approach text,
     outcome text not null,
     environment text not null,
     started_at text not null,
     revision integer not null,
     last_key text,
     project_id text,
     user_id text,
     agent_id text`,
  );
  await schema.table(
    "run_events",
    `memory_id text primary key,
     run_id text not null,
     ordinal integer not null,
     event_key text not null,
     fingerprint text,
     pending integer not null,
     tool text,
     input text,
     output_from integer,
     ok integer,
     exit_code bigint,
     aborted integer`,
  );
  await schema.table(
    "imported_files",
    "file_key text not null, stamp text not null, run_ids text not null, run_count integer not null",
  );
  await schema.run(
    "create unique index runs_by_session on runs (tenant, session_id, thread)",
    "create index runs_by_revision on runs (tenant, revision)",
    "create index runs_by_project on runs (tenant, project_id, revision)",
    "create index runs_by_label on runs (tenant, label)",
    "create index runs_by_last_key on runs (tenant, last_key)",
    "create unique index run_events_in_order on run_events (tenant, run_id, ordinal)",
    "create unique index run_events_by_key on run_events (tenant, event_key, run_id)",
    "create index run_events_by_fingerprint on run_events (tenant, fingerprint) where fingerprint is not null",
    "create unique index imported_files_by_key on imported_files (tenant, file_key)",
  );
}
