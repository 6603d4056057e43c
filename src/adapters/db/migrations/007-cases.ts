import type { Schema } from "./schema.ts";

export async function cases(schema: Schema): Promise<void> {
  await schema.table(
    "cases",
    `id text primary key,
     run_id text not null,
     session_id text not null,
     project_id text,
     memory_id text not null,
     fix_memory_id text,
     ordinal integer not null,
     observed_at text not null,
     program text not null,
     topic text,
     subject text,
     detail text not null`,
  );
  await schema.run(
    "create index cases_by_run on cases (tenant, run_id)",
    "create index cases_by_memory on cases (tenant, memory_id)",
    "create index cases_by_program on cases (tenant, program, project_id)",
    "create index cases_by_topic on cases (tenant, topic, project_id)",
    "create index failures_by_date on cases (tenant, observed_at) where topic is not null",
    "create index verdicts_by_subject on cases (tenant, subject, observed_at) where subject is not null",
    "create index verdicts_by_date on cases (tenant, observed_at) where subject is not null",
    "create index verdicts_by_project on cases (tenant, project_id, observed_at) where subject is not null",
  );
}
