import type { Schema } from "./schema.ts";

/** The spans of recent traces, which arrive in pieces. */
export async function traces(schema: Schema): Promise<void> {
  await schema.table(
    "held_traces",
    `id text not null,
     project_id text references projects (id) on delete cascade,
     session_id text,
     user_id text,
     stage text not null,
     at text not null,
     spans text not null`,
  );
  await schema.run(
    "create unique index held_traces_by_id on held_traces (tenant, id)",
    "create index held_traces_by_stage on held_traces (tenant, stage, at)",
  );
}
