import type { Schema } from "./schema.ts";

export async function facts(schema: Schema): Promise<void> {
  await schema.table(
    "facts",
    `memory_id text not null,
     source_id text not null,
     entity text not null,
     predicate text not null,
     value text not null,
     qualifier text,
     negated integer not null,
     timing text,
     holds text not null,
     topic text not null,
     value_key text not null,
     scope_key text not null,
     shelf text not null,
     answer text not null,
     group_key text,
     project_id text,
     user_id text,
     agent_id text,
     session_id text,
     primary key (tenant, memory_id)`,
  );
  await schema.table(
    "fact_links",
    `older_id text not null,
     newer_id text not null,
     kind text not null,
     stands text not null,
     decided_at text not null,
     primary key (tenant, older_id, newer_id)`,
  );
  await schema.run(
    "create index facts_by_source on facts (tenant, source_id)",
    "create index facts_by_topic on facts (tenant, shelf, topic, answer)",
    "create index facts_by_project on facts (tenant, project_id, topic, session_id)",
    "create index fact_links_by_newer on fact_links (tenant, newer_id)",
  );
}
