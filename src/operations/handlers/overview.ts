import type { Overview } from "../../core/records/overview.ts";
import { expireDue, storedKnowledge } from "../../gate/index.ts";
import { overviewOf } from "../../learn/index.ts";
import type { Handler } from "../catalogue.ts";
import { locate, placeOf } from "../locate.ts";

export const projectOverview: Handler<"project_overview"> = async (context, { limit, ...whereabouts }) => {
  await expireDue(context);
  const { store } = context;
  const named = await locate(context, whereabouts, "read");
  const all = await store.runs.changedSince(0, { project_id: named.project?.id });
  const unfiled = all.some(({ project_id }) => project_id === null) ? [null] : [];
  const places = named.project
    ? [named]
    : [...(await store.projects.list()), ...unfiled].map((project) => placeOf(context, project));

  const projects: Overview[] = [];
  for (const place of places) {
    const runs = all.filter(({ project_id }) => project_id === place.owner.project_id);
    const knowledge = storedKnowledge(context, place);
    projects.push(await overviewOf(context, { project: place.project, runs, knowledge }, limit));
  }
  return {
    projects: projects.sort((a, b) => b.repeated_calls - a.repeated_calls || b.sessions - a.sessions),
  };
};
