import type { Schema } from "./schema.ts";

export async function changes(schema: Schema): Promise<void> {
  const ofMemory = "memory_id text not null references memories (id) on delete cascade";
  await schema.table("code_changes", `${ofMemory} primary key, details text not null`);
  await schema.freeze("code_changes", ["details"]);
  await schema.table(
    "code_change_handles",
    `${ofMemory}, handle text not null, primary key (memory_id, handle)`,
  );
  await schema.run("create index code_changes_by_handle on code_change_handles (tenant, handle)");
}
