import type { Schema } from "./schema.ts";

export async function erasures(schema: Schema): Promise<void> {
  await schema.table(
    "tombstones",
    `mark text not null,
     memory_id text references memories (id) on delete cascade,
     primary key (tenant, mark)`,
  );
  await schema.run(
    "create index tombstones_by_memory on tombstones (memory_id) where memory_id is not null",
    "create index runs_by_user on runs (tenant, user_id) where user_id is not null",
    "create index runs_by_agent on runs (tenant, agent_id) where agent_id is not null",
    "create index runs_by_task_memory on runs (tenant, task_memory_id)",
    "create index problems_by_user on problems (tenant, user_id) where user_id is not null",
    "create index judge_answers_by_lesson on judge_answers (tenant, lesson_id)",
  );
}
