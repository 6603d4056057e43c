import { factOf, mergeEnvironments, otherNames, PROJECT_ALIASES } from "../conditions/index.ts";
import type { Context } from "../core/context.ts";
import { HardwonError } from "../core/errors.ts";
import type { Workspaces } from "../core/ports/machine.ts";
import type { Environment } from "../core/records/environment.ts";
import type { Owner, OwnerFilter } from "../core/records/owner.ts";
import type { Project } from "../core/records/project.ts";
import { lastKnownFacts, ownFacts, resolveProject } from "../memory/index.ts";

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
   * beyond the usual ones are looked up only for the `keys` asked for. It reads the store that `locate` was given, so
   * ask before a transaction opens: inside one it would wait for that to end.
   */
  environment(keys?: Iterable<string>): Promise<Environment>;
}

/**
 * Finds a call's project and environment. With both a name and a folder, the name says which project it is and
 * the folder gives its facts. Throws `invalid_input` for a `cwd` that can't be looked at.
 */
export async function locate(context: Context, input: Whereabouts, intent: "read" | "write"): Promise<Place> {
  const { cwd } = input;
  const folder = cwd === undefined ? undefined : { cwd, workspaces: await workspacesFor(context, cwd) };
  const name = input.project ?? projectIn(input.environment);
  const detected = name === undefined ? await folder?.workspaces.identify(folder.cwd) : undefined;
  const project = await resolveProject(context, detected ?? { name }, intent);
  const place = placeOf(context, project, input, folder);
  return detected ? { ...place, filter: { ...place.filter, or_no_project: true } } : place;
}

/** The place of a project that has been found already. */
export function placeOf(
  context: Context,
  project: Project | null,
  input: Whereabouts = {},
  folder?: { cwd: string; workspaces: Workspaces },
): Place {
  const { user_id, agent_id, session_id } = input;
  const name = input.project ?? projectIn(input.environment);
  return {
    project,
    owner: {
      project_id: project?.id ?? null,
      user_id: user_id ?? context.actor.user ?? null,
      agent_id: agent_id ?? null,
      session_id: session_id ?? null,
    },
    filter: {
      project_id: project?.id,
      // A bound caller's store shows its user's records and those of no user, and it is to read both.
      user_id: context.actor.user === undefined ? user_id : undefined,
      agent_id,
      session_id,
    },

    async environment(keys) {
      const lastKnown = project
        ? [await lastKnownFacts(context, project), await ownFacts(context, project)]
        : [];
      const detection = await folder?.workspaces.detect(folder.cwd, keys);
      for (const warning of detection?.warnings ?? []) context.warn(warning);
      const names = [undefined, name].includes(projectIn(input.environment)) ? namesOf(project) : {};
      return mergeEnvironments(...lastKnown, detection?.environment, input.environment, names);
    },
  };
}

async function workspacesFor({ machine }: Context, cwd: string): Promise<Workspaces> {
  if (!machine) {
    throw new HardwonError(
      "invalid_input",
      "cwd: a server can't look at the caller's folders.",
      "Give project and environment instead.",
    );
  }
  if (await machine.workspaces.isFolder(cwd)) return machine.workspaces;
  throw new HardwonError(
    "invalid_input",
    `cwd: there is no folder at ${cwd}.`,
    "Give a folder that exists, or name the project instead.",
  );
}

function projectIn(environment: Environment | undefined): string | undefined {
  const name = environment && factOf(environment, "project");
  return typeof name === "string" && name.trim() !== "" ? name : undefined;
}

function namesOf(project: Project | null): Environment {
  if (!project) return {};
  const aliases = otherNames(project);
  return { project: project.name, ...(aliases.length > 0 && { [PROJECT_ALIASES]: aliases }) };
}
