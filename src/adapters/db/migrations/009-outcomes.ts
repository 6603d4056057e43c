import type { Schema } from "./schema.ts";

export async function outcomes(schema: Schema): Promise<void> {
  await schema.table(
    "exposures",
    `sequence ${schema.serial},
     lesson_id text not null,
     version integer not null,
     release_id text not null,
     session_id text not null,
     anonymous integer not null,
     project_id text,
     arm text not null,
     randomised integer not null,
     environment text not null,
     at text not null,
     outcome text,
     followed integer,
     verified integer not null,
     reported_by text,
     reported_at text,
     outcome_position integer,
     deviations integer not null,
     note text,
     unique (tenant, release_id, session_id)`,
  );
  await schema.run(
    "create index exposures_by_session on exposures (tenant, session_id, sequence)",
    "create index exposures_by_lesson on exposures (tenant, lesson_id, sequence)",
    "create index exposures_by_project on exposures (tenant, project_id, sequence)",
    "create index exposures_by_position on exposures (tenant, release_id, outcome_position)",
  );

  await schema.table(
    "problems",
    `sequence ${schema.serial},
     receipt text not null,
     kind text not null,
     query text not null,
     session_id text not null,
     project_id text,
     user_id text,
     environment text not null,
     at text not null,
     offers text not null,
     blocked text not null,
     outcome text,
     followed integer,
     steps integer,
     unique (tenant, receipt)`,
  );
  await schema.run(
    "create index problems_by_session on problems (tenant, session_id, sequence)",
    "create index problems_by_project on problems (tenant, project_id, sequence)",
  );
}
