import type { Schema } from "./schema.ts";

export async function projects(schema: Schema): Promise<void> {
  await schema.table("projects", "id text primary key, name text not null, facts text not null default '{}'");
  await schema.run("create index projects_by_name on projects (tenant, name)");

  // Projects may share an alias: forks have one root commit, and a path can be used again.
  await schema.table(
    "project_aliases",
    `alias text not null,
     project_id text not null references projects (id) on delete cascade,
     last_segment text not null,
     claim integer not null,
     primary key (tenant, alias, project_id)`,
  );
  await schema.run(
    "create index project_aliases_by_project on project_aliases (project_id)",
    "create index project_aliases_by_last_segment on project_aliases (tenant, last_segment)",
  );
}
