import type { Context } from "../../core/context.ts";
import type { Project } from "../../core/records/project.ts";
import { nextRevision, RUNS_LOCK } from "../runs/record-run.ts";
import { noteMerge } from "./merged-ids.ts";
import { rememberFacts } from "./project-facts.ts";

/** Makes all that `from` holds `into`'s, in the caller's transaction. Returns how many rows of each table moved. */
export async function absorbProject(
  context: Context,
  from: Project,
  into: Project,
): Promise<Record<string, number>> {
  const { store } = context;
  await store.lock(RUNS_LOCK);
  await store.lock("projects");
  // The learners read them again, since one session in each project may be two of a kind.
  for (const { id } of await store.runs.changedSince(0, { project_id: from.id }))
    await store.runs.update(id, { revision: await nextRevision(context) });
  for (const [key, { value, observed_at }] of Object.entries(await store.projects.facts(from.id)))
    await rememberFacts(context, into, { [key]: value }, observed_at);
  await noteMerge(store, from.id, into.id);
  return store.projects.move(from.id, into.id);
}
