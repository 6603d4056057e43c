import type { Schema } from "./schema.ts";

export async function deliveries(schema: Schema): Promise<void> {
  await schema.table(
    "deliveries",
    `sequence ${schema.serial},
     receipt text not null,
     session_id text not null,
     project_id text references projects (id) on delete cascade,
     occasion text not null,
     at text not null,
     items text not null,
     omitted integer not null,
     offers text not null,
     unique (tenant, receipt)`,
  );
  await schema.run(
    "create index deliveries_by_session on deliveries (tenant, session_id, sequence)",
    "create index deliveries_by_project on deliveries (project_id, sequence)",
  );

  // A pin, which holds for every version, has the version 0.
  await schema.table(
    "lesson_marks",
    "lesson_id text not null, mark text not null, version integer not null, primary key (tenant, lesson_id, mark, version)",
  );
}
