import { factNeededBy, factsNeededBy, knowHowIn } from "../../advice/index.ts";
import { otherNames, PROJECT_ALIASES } from "../../conditions/index.ts";
import { HardwonError } from "../../core/errors.ts";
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

export const conditionKeys: Handler<"condition_keys"> = async (context, input) => {
  const { project } = await locate(context, input, "read");
  const lessons = await context.store.lessons.live(project?.id ?? null, ["canary", "active"]);
  const history = context.store.excerpts.historyOf({ project_id: project?.id ?? null, user_id: null });
  const keys = [...lessons.flatMap(factsNeededBy), ...(await knowHowIn(history)).map(factNeededBy)];
  return { keys: [...new Set(keys)].sort() };
};
