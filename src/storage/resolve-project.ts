import { type Context, inTransaction } from "../core/context.ts";
import { newId } from "../core/ids.ts";
import type { Project, ProjectIdentity } from "../core/records/project.ts";

/**
 * The project that `identity` points to, or null if it says nothing. A write creates an unknown project;
 * a read gets one that is not stored, under which nothing is found.
 */
export async function resolveProject(
  context: Context,
  identity: ProjectIdentity,
  intent: "read" | "write",
): Promise<Project | null> {
  const name = identity.name ?? identity.remote ?? identity.root_commit ?? identity.path;
  if (name === undefined) return null;
  const known = await context.store.projects.byAlias(name);
  if (known) return known;
  const project = { id: newId("prj"), name, aliases: [name] };
  if (intent === "read") return project;
  return inTransaction(context, async ({ store }) => {
    const raced = await store.projects.byAlias(name);
    if (!raced) await store.projects.create(project);
    return raced ?? project;
  });
}
