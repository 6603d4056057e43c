import type { Context } from "../core/context.ts";
import type { Environment } from "../core/records/environment.ts";
import type { Owner, OwnerFilter } from "../core/records/owner.ts";
import type { Project } from "../core/records/project.ts";
import { resolveProject } from "../storage/resolve-project.ts";

/** The owner and place fields of an operation's input. */
export interface Whereabouts {
  project?: string | undefined;
  cwd?: string | undefined;
  environment?: Environment | undefined;
  user_id?: string | undefined;
  agent_id?: string | undefined;
  session_id?: string | undefined;
}

/** Where a call takes place, and whose it is. */
export interface Place {
  project: Project | null;
  /** For what the call writes. */
  owner: Owner;
  /** For what the call reads. */
  filter: OwnerFilter;
  /**
   * The caller's facts over detected ones over the project's last known. Open-ended facts (`file.`, `tool.`)
   * are looked up only for the `keys` asked for.
   */
  environment(keys?: Iterable<string>): Promise<Environment>;
}

export async function locate(context: Context, input: Whereabouts, intent: "read" | "write"): Promise<Place> {
  const { user_id, agent_id, session_id } = input;
  const project = await resolveProject(context, { name: input.project }, intent);
  return {
    project,
    owner: {
      project_id: project?.id ?? null,
      user_id: user_id ?? null,
      agent_id: agent_id ?? null,
      session_id: session_id ?? null,
    },
    filter: { project_id: project?.id, user_id, agent_id, session_id },
    environment: async () => ({ ...(project && { project: project.name }), ...input.environment }),
  };
}
