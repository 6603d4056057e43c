import { aliasKind } from "../conditions/index.ts";
import { acrossUsers, type Context, inTransaction } from "../core/context.ts";
import type { Project } from "../core/records/project.ts";
import { retireDuplicates } from "../gate/index.ts";
import { absorbProject } from "../memory/index.ts";

interface Merged {
  memories: number;
  runs: number;
  lessons: number;
  duplicate_lessons: number;
}

/** Makes two projects one, atomically. It keeps the name of `into`, and every name of `from` leads to it. */
export function mergeProjects(outer: Context, from: Project, into: Project): Promise<Merged> {
  return inTransaction(acrossUsers(outer), async (context) => {
    const { store, now } = context;
    const lessons = new Set((await store.lessons.list({ project_id: from.id })).map(({ id }) => id)).size;
    const { memories = 0, runs = 0 } = await absorbProject(context, from, into);
    const merged = { memories, runs, lessons, duplicate_lessons: await retireDuplicates(context, into.id) };
    const payload = { from: from.id, ...merged };
    await store.audit.append({
      at: now().toISOString(),
      action: "project_merged",
      subject_id: into.id,
      payload,
    });
    return merged;
  });
}

/** Merges each project that is known only as a folder into the one repository that a session has since shown there. */
export async function mergeShownFolders(context: Context): Promise<void> {
  const projects = await context.store.projects.list();
  const repositories = projects.filter(({ name }) => aliasKind(name) === "remote");
  for (const folder of projects.filter(({ aliases }) =>
    aliases.every((alias) => aliasKind(alias) === "path"),
  )) {
    const [only, another] = repositories.filter(({ aliases }) => aliases.includes(folder.name));
    if (only && !another) await mergeProjects(context, folder, only);
  }
}
