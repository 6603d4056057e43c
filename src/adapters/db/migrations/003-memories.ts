import type { Schema } from "./schema.ts";

export async function memories(schema: Schema): Promise<void> {
  // The long columns come last, so that SQLite reads the others without following overflow pages.
  await schema.table(
    "memories",
    `sequence ${schema.serial},
     id text not null unique,
     kind text not null,
     state text not null,
     origin text not null,
     role text,
     speaker text,
     observation_date text not null,
     observation_date_assumed integer not null,
     recorded_at text not null,
     project_id text,
     user_id text,
     agent_id text,
     session_id text,
     source text,
     metadata text not null,
     text text not null`,
  );
  await schema.run(
    "create index memories_by_project on memories (project_id, sequence)",
    "create index memories_by_user on memories (user_id, sequence) where user_id is not null",
    "create index memories_by_agent on memories (agent_id, sequence) where agent_id is not null",
    "create index memories_by_session on memories (session_id, sequence) where session_id is not null",
  );
  await schema.freeze("memories", ["id", "kind", "text", "origin", "observation_date", "recorded_at"]);

  await schema.table(
    "search_entries",
    `sequence integer primary key references memories (sequence),
     term_count integer not null,
     voice text,
     traits integer not null,
     mentioned_start bigint,
     mentioned_end bigint,
     terms text not null`,
  );
  if (schema.dialect === "sqlite") {
    await schema.run(
      "create virtual table search_terms using fts5 (tokens, content='', columnsize=0, detail=none, tokenize=ascii)",
      "insert into search_terms (search_terms, rank) values ('secure-delete', 1)",
    );
  }

  await schema.table(
    "memory_vectors",
    `serial ${schema.serial},
     sequence bigint not null references memories (sequence),
     model text not null,
     vector ${schema.bytes} not null,
     unique (sequence, model)`,
  );
}
