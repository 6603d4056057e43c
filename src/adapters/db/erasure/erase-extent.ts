import type { Extent } from "../../../core/ports/erasure-records.ts";
import { SqlMemoryRecords } from "../records/memories.ts";
import { dropPrecedents } from "../records/precedents.ts";
import { SqlRunRecords } from "../records/runs.ts";
import type { SqlScope } from "../sql-scope.ts";
import { keyed } from "../statements.ts";
import { TABLE_RULES } from "./table-rules.ts";

/** Deletes every row that the extent reaches, in the caller's transaction. */
export async function eraseExtent(scope: SqlScope, extent: Extent): Promise<void> {
  await blankTasks(scope, extent.memories);
  await unlistRuns(scope, extent.runs);
  await dropJudgeAnswers(scope, extent);
  await dropPrecedents(scope, extent);
  await blankAuditOf(scope, "subject_id", [...extent.memories, ...extent.lessons]);
  for (const [table, rule] of Object.entries(TABLE_RULES)) {
    if (!("deleteBy" in rule)) continue;
    for (const [column, kinds] of Object.entries(rule.deleteBy)) {
      const keys = [kinds].flat().flatMap((kind) => extent[kind]);
      await keyed(scope, `delete from ${table}`, column, keys);
    }
  }
  await new SqlMemoryRecords(scope).erase(extent.memories);
}

export async function blankAuditOf(
  scope: SqlScope,
  column: "subject_id" | "sequence",
  keys: readonly (string | number)[],
): Promise<void> {
  await keyed(scope, "update audit_events set payload = null, salt = null", column, keys);
}

/** A run keeps a copy of its task, and so does a session that was resumed from it, with no memory of its own. */
async function blankTasks(scope: SqlScope, memoryIds: readonly string[]): Promise<void> {
  const runs = await keyed<{ task: string }>(scope, "select task from runs", "task_memory_id", memoryIds);
  if (runs.length === 0) return;
  const tasks = new Set(runs.map(({ task }) => task));
  const borrowing = await scope.db
    .selectFrom("runs")
    .select(["id", "task"])
    .where("tenant", "=", scope.tenant)
    .where("task_memory_id", "is", null)
    .execute();
  const blank = "update runs set task = '', task_memory_id = null";
  const copies = borrowing.filter(({ task }) => tasks.has(task)).map(({ id }) => id);
  await keyed(scope, blank, "id", copies);
  await keyed(scope, blank, "task_memory_id", memoryIds);
}

/** The note that a file was imported stays, so that the file is not read again while it is unchanged. */
async function unlistRuns(scope: SqlScope, runIds: readonly string[]): Promise<void> {
  if (runIds.length === 0) return;
  const erased = new Set(runIds);
  const files = await scope.db
    .selectFrom("imported_files")
    .select(["file_key", "stamp", "run_ids", "run_count"])
    .where("tenant", "=", scope.tenant)
    .execute();
  for (const file of files) {
    const listed: string[] = JSON.parse(file.run_ids);
    const run_ids = listed.filter((id) => !erased.has(id));
    if (run_ids.length < listed.length) await new SqlRunRecords(scope).noteImportedFile({ ...file, run_ids });
  }
}

/** An answer is stored under a digest of its case, so all those of a lesson that loses a dataset go. */
async function dropJudgeAnswers(scope: SqlScope, { datasets, lessons }: Extent): Promise<void> {
  const judged = await keyed<{ lesson_id: string }>(
    scope,
    "select lesson_id from datasets",
    "hash",
    datasets,
  );
  const ids = [...lessons, ...judged.map(({ lesson_id }) => lesson_id)];
  await keyed(scope, "delete from judge_answers", "lesson_id", ids);
}
