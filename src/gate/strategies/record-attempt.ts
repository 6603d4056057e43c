import type { Context } from "../../core/context.ts";
import { newId } from "../../core/ids.ts";
import type { Source } from "../../core/records/lesson-content.ts";
import type { Project } from "../../core/records/project.ts";
import type { Run } from "../../core/records/run.ts";
import { LOOP_SOURCE, type TaskFailure } from "../../core/records/task.ts";
import { type RunOverrides, recordRun } from "../../memory/index.ts";
import type { Occasion } from "./choose-strategies.ts";
import { describeTask } from "./task-conditions.ts";

/**
 * Stores an attempt as a run of one step, and returns it as evidence. A task's parameters stay out of the run's
 * environment, which would make them facts about the whole project. What a task returned is never stored.
 */
export async function recordAttempt(
  context: Context,
  { task, session_id }: Occasion,
  failure: TaskFailure | undefined,
  owner: RunOverrides & { project: Project },
): Promise<Source> {
  const key = newId("try");
  const at = context.now().toISOString();
  const step = { tool: task.name, input: task, output: failure?.error ?? "", ok: !failure };
  const run: Run = {
    ...{ session_id, source: LOOP_SOURCE, thread: key, started_at: at, project: {}, environment: {} },
    task: describeTask(task),
    task_class: task.name,
    outcome: failure ? "failed" : "succeeded",
    events: [{ type: "step", key, at, ...step }],
  };
  const { id = "" } = await recordRun(context, run, owner);
  const [memory_id] = await context.store.runs.memoryIds(id);
  return { session_id, memory_id, shows: failure ? "failure" : "fix" };
}
