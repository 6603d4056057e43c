import type { Schema } from "./schema.ts";

export async function memories(schema: Schema): Promise<void> {
  await schema.table(
    "memories",
    `sequence ${schema.serial},
     id text not null unique,
     kind text not null,
     text text not null,
     state text not null,
     origin text not null,
     role text,
     speaker text,
     source text,
     metadata text not null,
     observation_date text not null,
     observation_date_assumed integer not null,
     recorded_at text not null,
     project_id text,
     user_id text,
     agent_id text,
     session_id text`,
  );
  await schema.run("create index memories_by_session on memories (tenant, session_id, sequence)");
  await schema.freeze("memories", ["id", "kind", "text", "origin", "observation_date", "recorded_at"]);
}
