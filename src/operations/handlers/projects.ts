import { factNeededBy, factsNeededBy, knowHowIn } from "../../advice/index.ts";
import { knownValues, otherNames, PROJECT_ALIASES, remarksOn } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Project } from "../../core/records/project.ts";
import { mergeProjects } from "../../learn/index.ts";
import { resolveProject } from "../../memory/index.ts";
import type { Handler } from "../catalogue.ts";
import { locate } from "../locate.ts";

export const environmentDetect: Handler<"environment_detect"> = async (context, input) => {
  if (input.cwd === undefined && input.project === undefined) {
    throw new HardwonError(
      "invalid_input",
      "Invalid input for environment_detect: cwd: required.",
      "Give a folder as cwd, or a project to see its last known facts.",
    );
  }
  const place = await locate(context, input, "read");
  const { [PROJECT_ALIASES]: _aliases, ...environment } = await place.environment(input.keys);
  return { project: place.project?.name ?? null, environment };
};

export const projectList: Handler<"project_list"> = async ({ store }) => {
  const projects = await store.projects.list();
  return { projects: projects.map((project) => ({ ...project, aliases: otherNames(project) })) };
};

export const projectMerge: Handler<"project_merge"> = async (context, { dry_run, ...named }) => {
  const [from, into] = [await stored(context, "from", named.from), await stored(context, "into", named.into)];
  if (from.id === into.id) {
    throw new HardwonError(
      "invalid_input",
      `from and into are the same project, ${into.name}.`,
      "Name two that project_list shows apart, by id if they share a name.",
    );
  }
  const counts = await (dry_run
    ? context.store.rehearse((store) => mergeProjects({ ...context, store }, from, into))
    : mergeProjects(context, from, into));
  return { from: from.name, into: into.name, dry_run, ...counts };
};

async function stored(context: Context, field: string, name: string): Promise<Project> {
  const { projects } = context.store;
  const project =
    (await projects.get(name)) ??
    (await projects.get(
      (await resolveProject({ ...context, warn: () => undefined }, { name }, "read"))?.id ?? "",
    ));
  if (project) return project;
  throw new HardwonError(
    "not_found",
    `${field}: no project is named ${name}.`,
    "Take a name or an id from project_list.",
  );
}

export const conditionCheck: Handler<"condition_check"> = async (context, { preconditions, project }) => {
  const environment = await (await locate(context, { project }, "read")).environment();
  return { remarks: remarksOn(preconditions), known: knownValues(environment) };
};

export const conditionKeys: Handler<"condition_keys"> = async (context, input) => {
  const { project } = await locate(context, input, "read");
  const lessons = await context.store.lessons.live(project?.id ?? null, ["canary", "active"]);
  const history = context.store.excerpts.historyOf({ project_id: project?.id ?? null, user_id: null });
  const keys = [...lessons.flatMap(factsNeededBy), ...(await knowHowIn(history)).map(factNeededBy)];
  return { keys: [...new Set(keys)].sort() };
};
