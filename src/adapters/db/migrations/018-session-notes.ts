import type { Schema } from "./schema.ts";

/** What `advise` was told of a session, for advising it later on. */
export async function sessionNotes(schema: Schema): Promise<void> {
  await schema.table(
    "session_notes",
    `sequence ${schema.serial},
     session_id text not null,
     project_id text references projects (id) on delete cascade,
     user_id text,
     agent_id text,
     type text not null,
     at text not null,
     details text not null`,
  );
  await schema.run(
    "create index session_notes_by_session on session_notes (tenant, session_id, type, sequence)",
    "create index session_notes_by_time on session_notes (tenant, at)",
  );
}
