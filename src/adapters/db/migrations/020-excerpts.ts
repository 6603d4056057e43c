import type { Schema } from "./schema.ts";

/** What know-how, recaps and notes are read from. A store's next consolidation fills it. */
export async function excerpts(schema: Schema): Promise<void> {
  // An owner that is absent is '', since a unique index takes no two nulls to be the same.
  await schema.table(
    "excerpts",
    `memory_id text not null references memories (id) on delete cascade,
     project_id text not null,
     user_id text not null,
     session_id text not null,
     kind text not null,
     slot text not null,
     observation_date text not null,
     terms text not null,
     details text not null,
     text text not null`,
  );
  await schema.run(
    "create unique index excerpts_by_session on excerpts (tenant, session_id, project_id, user_id, kind, slot)",
    "create index excerpts_by_date on excerpts (tenant, project_id, kind, user_id, observation_date, terms)",
    "create index excerpts_by_memory on excerpts (memory_id)",
    `alter table runs add column ${schema.typed("top_folder text")}`,
    `alter table runs add column ${schema.typed("start_folder text")}`,
    `alter table open_items add column ${schema.typed("certain integer not null default 0")}`,
  );
}
