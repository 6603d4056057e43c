import type { Context } from "../../core/context.ts";
import type { Selection } from "../../erasure/index.ts";
import { locate } from "../locate.ts";

type Named = Partial<Record<"id" | "project" | "user_id" | "agent_id" | "session_id", string | undefined>>;

/** What a call selects. A project that isn't stored gets an id under which nothing is found. */
export async function selectionOf(context: Context, input: Named): Promise<Selection> {
  const { id, project, user_id, agent_id, session_id } = input;
  const { filter } = await locate(context, { project }, "read");
  const project_id = project === undefined ? undefined : (filter.project_id ?? "");
  return { id, project_id, user_id, agent_id, session_id };
}
