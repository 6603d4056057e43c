import type { Warning } from "../../core/errors.ts";
import { count } from "../../core/wording.ts";
import type { Operation } from "../../operations/operation.ts";
import type { Operations } from "../../sdk/bind-operations.ts";
import { Denied } from "../../sdk/remote/post-call.ts";

/** What a maintainer runs to look over the store, and might run in any folder. */
const OVERVIEWS = new Set([
  ...["lesson_list", "lesson_effects", "health_report"],
  ...["review_queue", "memory_list", "session_list"],
]);

/** Why an overview would be empty here: the store has projects, and this folder belongs to none of them. */
export async function outsideProjects(
  memory: Operations,
  operation: Operation,
  input: unknown,
): Promise<Warning | undefined> {
  const { project, cwd } = Object(input);
  if (!OVERVIEWS.has(operation.name) || project !== undefined || cwd !== undefined) return undefined;
  const { projects } = await memory.projectList().catch((error) => {
    // A token that is limited to some projects may not list the others.
    if (error instanceof Denied) return { projects: [] };
    throw error;
  });
  if (projects.length === 0) return undefined;
  const here = (await memory.environmentDetect({ cwd: process.cwd() })).project;
  if (projects.some(({ name, aliases }) => [name, ...aliases].includes(`${here}`))) return undefined;
  const message = `This folder is no known project, and the store has ${count(projects.length, "other")}.`;
  return { code: "outside_projects", message };
}
