import type { Schema } from "./schema.ts";

const OF_A_MEMORY = "memory_id text not null references memories (id) on delete cascade";

export async function extractions(schema: Schema): Promise<void> {
  await schema.table(
    "write_keys",
    `key_digest text not null,
     position integer not null,
     content_digest text not null,
     ${OF_A_MEMORY},
     primary key (tenant, key_digest, position)`,
  );
  await schema.run("create index write_keys_by_memory on write_keys (memory_id)");

  // One row for each memory of an extraction, so that erasing one leaves the others queued.
  await schema.table(
    "extractions",
    `id text not null,
     position integer not null,
     ${OF_A_MEMORY},
     status text not null,
     attempts integer not null,
     reason text,
     extractor text,
     claimed_until text,
     primary key (tenant, id, position)`,
  );
  await schema.run(
    "create index extractions_by_memory on extractions (memory_id)",
    "create index extractions_by_status on extractions (tenant, status, id)",
    "create index extractions_by_extractor on extractions (tenant, extractor)",
  );

  await schema.table("extracted_facts", `${OF_A_MEMORY}, extractor text not null, primary key (memory_id)`);
  await schema.run("create index extracted_facts_by_extractor on extracted_facts (tenant, extractor)");

  await schema.table(
    "extractors",
    `version text not null,
     model text not null,
     status text not null,
     evaluation text,
     canary_share double precision,
     replaces text,
     created_at text not null,
     primary key (tenant, version)`,
  );

  await schema.table(
    "model_spend",
    "spent_on text not null, tokens bigint not null, calls integer not null, primary key (tenant, spent_on)",
  );
}
