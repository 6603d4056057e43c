import type { Context } from "../../core/context.ts";
import type { Owner } from "../../core/records/owner.ts";
import type { Project } from "../../core/records/project.ts";
import { LOOP_SOURCE, type TaskView, taskViewSchema } from "../../core/records/task.ts";
import type { Occasion } from "../../gate/index.ts";
import { identifier, ownerFields, placeFields } from "../fields.ts";
import { locate, type Whereabouts } from "../locate.ts";

export const taskFields = { task: taskViewSchema, ...ownerFields, ...placeFields, session_id: identifier };

/** A task with no project is filed under one of the loop's own, since a shared lesson would have to wait. */
export async function locateTask(
  context: Context,
  input: Whereabouts & { task: TaskView; session_id: string },
  intent: "read" | "write",
): Promise<Occasion & { project: Project; owner: Owner }> {
  const { project, owner, environment } = await locate(context, input, intent);
  if (!project) return locateTask(context, { ...input, project: LOOP_SOURCE }, intent);
  return { task: input.task, session_id: input.session_id, project, owner, environment };
}
