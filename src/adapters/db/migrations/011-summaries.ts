import type { Schema } from "./schema.ts";

export async function summaries(schema: Schema): Promise<void> {
  const ofMemory = "text not null references memories (id) on delete cascade";
  await schema.table(
    "summaries",
    `memory_id ${ofMemory} primary key, version integer not null, content text not null`,
  );
  await schema.freeze("summaries", ["version", "content"]);

  // `evidence_id` has no reference: an item outlives its evidence, and opens again.
  await schema.table(
    "open_items",
    `memory_id ${ofMemory} primary key,
     source_id ${ofMemory},
     checked_through bigint not null,
     closed_at text,
     closed_by text,
     evidence_id text,
     reason text,
     details text not null`,
  );
  await schema.freeze("open_items", ["source_id", "details"]);
  await schema.run(
    "create index open_items_by_source on open_items (source_id)",
    "create index open_items_by_closing on open_items (tenant, closed_by)",
  );
}
