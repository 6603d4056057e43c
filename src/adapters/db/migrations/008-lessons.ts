import type { Schema } from "./schema.ts";

export async function lessons(schema: Schema): Promise<void> {
  await schema.table(
    "lessons",
    `sequence ${schema.serial},
     id text not null,
     version integer not null,
     project_id text,
     lesson_key text not null,
     kind text not null,
     origin text not null,
     proposed_at text not null,
     content_hash text not null,
     status text not null,
     release_id text,
     canary_share double precision not null,
     expires_at text,
     evidenced integer not null,
     flagged integer not null,
     content text not null,
     standing text not null,
     sources text not null,
     unique (tenant, id, version)`,
  );
  await schema.run(
    "create index lessons_by_key on lessons (tenant, lesson_key, project_id)",
    "create index lessons_by_status on lessons (tenant, status, project_id, evidenced)",
    "create index lessons_by_expiry on lessons (tenant, status, expires_at)",
  );
  await schema.freeze("lessons", [
    "id",
    "version",
    "kind",
    "origin",
    "proposed_at",
    "content_hash",
    "content",
  ]);

  await schema.table(
    "datasets",
    "hash text not null, lesson_id text not null, cases text not null, primary key (tenant, hash, lesson_id)",
  );
  await schema.run("create index datasets_by_lesson on datasets (tenant, lesson_id)");
  await schema.freeze("datasets", ["hash", "cases"]);

  await schema.table(
    "judge_answers",
    "question text not null, lesson_id text not null, fires integer not null, primary key (tenant, question)",
  );
  await schema.freeze("judge_answers", ["question", "fires"]);
}
