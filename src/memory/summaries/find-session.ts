import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { SessionKey } from "../../core/ports/run-records.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";

export interface Session extends SessionKey {
  /** Selects its memories. */
  filter: OwnerFilter;
  ended_at: string;
}

/** The session that a caller means. Throws `not_found` if none of its episodes is visible to `filter`. */
export async function findSession(
  context: Context,
  session_id: string,
  filter: OwnerFilter,
): Promise<Session> {
  const all = await context.store.summaries.sessions({ ...filter, agent_id: undefined, session_id });
  const project_id = all.find((part) => part.project_id !== null)?.project_id ?? null;
  const parts = all.filter((part) => part.project_id === null || part.project_id === project_id);
  const [latest] = parts;
  if (!latest) {
    throw new HardwonError(
      "not_found",
      `There is no session ${session_id}.`,
      "Take a session_id from session_list, and check the project.",
    );
  }
  if (parts.length < all.length) {
    context.warn({
      code: "session_in_several_projects",
      message: `Several projects have a session ${session_id}. This is the one written to last; name a project for another.`,
    });
  }
  const users = new Set(parts.flatMap(({ user_id }) => user_id ?? []));
  const or_no_project = filter.project_id === undefined || filter.or_no_project;
  return {
    session_id,
    project_id,
    user_id: users.size === 1 ? ([...users][0] ?? null) : null,
    filter: {
      session_id,
      project_id: project_id ?? filter.project_id,
      or_no_project,
      user_id: filter.user_id,
    },
    ended_at: latest.ended_at,
  };
}
