import type { Schema } from "./schema.ts";

export async function projects(schema: Schema): Promise<void> {
  await schema.table("projects", "id text primary key, name text not null");
  await schema.table(
    "project_aliases",
    "alias text not null, project_id text not null references projects (id), primary key (tenant, alias)",
  );
  await schema.run("create index project_aliases_by_project on project_aliases (project_id)");
}
