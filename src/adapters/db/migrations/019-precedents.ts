import type { Schema } from "./schema.ts";

/** The tables start empty. With no mark of how far runs were read for them, the next consolidation reads all. */
export async function precedents(schema: Schema): Promise<void> {
  await schema.table(
    "precedents",
    `id text primary key,
     run_id text not null,
     session_id text not null,
     project_id text,
     user_id text,
     memory_id text not null,
     observed_at text not null,
     diagnostic text not null,
     wording text not null,
     ending text not null,
     held text,
     withdrawn integer not null,
     detail text not null`,
  );
  await schema.table(
    "precedent_uses",
    `precedent_id text not null references precedents (id) on delete cascade,
     session_id text not null,
     arm text not null,
     at text not null,
     outcome text,
     primary key (precedent_id, session_id)`,
  );
  await schema.run(
    "create index precedents_by_run on precedents (tenant, run_id)",
    "create index precedents_by_ending on precedents (tenant, diagnostic, project_id, ending, observed_at)",
    "create index precedents_by_wording on precedents (tenant, diagnostic, project_id, wording, observed_at)",
    "create index precedent_uses_by_session on precedent_uses (tenant, session_id)",
  );
}
