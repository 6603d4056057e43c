import {
  aliasesOf,
  aliasKind,
  isAbsolutePath,
  isBetterName,
  matchProjects,
  nameOf,
  normaliseRemote,
} from "../../conditions/index.ts";
import { type Context, inTransaction } from "../../core/context.ts";
import { newId } from "../../core/ids.ts";
import type { Project, ProjectIdentity } from "../../core/records/project.ts";

interface Resolution {
  /** As it will be once what the identity adds is stored. */
  project: Project;
  stored: Project | undefined;
  /** The aliases that don't lead to it yet. */
  unclaimed: string[];
  /** Other stored projects that the identity fits. */
  rivals: Project[];
}

/**
 * The project that `given` points to, or null if it says nothing. A write creates an unknown project and
 * stores new aliases. A read stores nothing: it gets a project under which nothing is found.
 */
export async function resolveProject(
  context: Context,
  given: ProjectIdentity,
  intent: "read" | "write",
): Promise<Project | null> {
  const identity = await completeIdentity(context, given);
  const name = nameOf(identity);
  if (name === undefined) return null;
  const resolution = await resolve(context, identity, name);
  await warnOfLookalikes(context, name, resolution);
  if (intent === "read" || isSettled(resolution)) return resolution.project;

  return inTransaction(context, async (inner) => {
    await inner.store.lock("projects");
    const { project, stored, unclaimed } = await resolve(inner, identity, name);
    if (stored) {
      await inner.store.projects.claim(project.id, unclaimed);
      await inner.store.projects.rename(project.id, project.name);
    } else await inner.store.projects.create(project);
    return project;
  });
}

async function resolve({ store }: Context, identity: ProjectIdentity, name: string): Promise<Resolution> {
  const { folder, ...lasting } = aliasesOf(identity);
  const aliases = Object.values(lasting).filter((alias) => alias !== undefined);
  const known = await store.projects.byAliases(folder ? [...aliases, folder] : aliases);
  const [stored, ...rivals] = matchProjects({ ...lasting, folder }, known);
  if (!stored) return { project: { id: newId("prj"), name, aliases }, stored, unclaimed: aliases, rivals };

  const unclaimed = aliases.filter((alias) => !stored.aliases.includes(alias));
  if (lasting.path && known.length > 1 && !unclaimed.includes(lasting.path)) {
    const [holder] = await store.projects.byAliases([lasting.path]);
    if (holder?.id !== stored.id) unclaimed.push(lasting.path);
  }
  // A checkout says what the project is called today. An old transcript or a caller may use a former name.
  const follows = isBetterName(name, stored.name) || (identity.checkout && !isBetterName(stored.name, name));
  const project = {
    id: stored.id,
    name: follows ? name : stored.name,
    aliases: [...new Set([...stored.aliases, ...aliases])],
  };
  return { project, stored, unclaimed, rivals };
}

function isSettled({ project, stored, unclaimed }: Resolution): boolean {
  return project.name === stored?.name && unclaimed.length === 0;
}

async function warnOfLookalikes(
  context: Context,
  name: string,
  { project, stored, rivals }: Resolution,
): Promise<void> {
  const isName = aliasKind(name) === "name";
  const namesOf = (projects: Project[]): string => projects.map((other) => other.name).join(" or ");
  // A path that has merely passed from one project to the next is no cause for doubt.
  const others = rivals.filter(
    (rival) => isName || (aliasKind(name) !== "path" && aliasKind(rival.name) !== "remote"),
  );
  if (others.length > 0) {
    context.warn({
      code: "project_ambiguous",
      message: `Took ${name} for the project ${project.name}. It also fits ${namesOf(others)}, whose records are kept apart: name it as project to reach them.`,
    });
  }
  if (stored || !isName || name.includes("/")) return;
  const lookalikes = await context.store.projects.byLastSegment(name.toLowerCase());
  if (lookalikes.length === 0) return;
  context.warn({
    code: "project_unknown",
    message: `No project is named ${name}, so it is taken for a new one. Did you mean ${namesOf(lookalikes.slice(0, 5))}?`,
  });
}

/**
 * All that can be learned of an identity. A name is read as the remote, path or commit that it may be, and a
 * path that is still on this machine adds what its repository says, unless that is now another one.
 */
async function completeIdentity({ machine }: Context, given: ProjectIdentity): Promise<ProjectIdentity> {
  const identity = withNameRead(given);
  if (!machine || !identity.path || identity.checkout) return identity;
  const found = await machine.workspaces.identify(identity.path);
  const [said, seen] = [aliasesOf(identity), aliasesOf(found)];
  if (said.root_commit && seen.root_commit && said.root_commit !== seen.root_commit) return identity;
  if (said.remote && seen.remote && said.remote !== seen.remote) return identity;
  return { ...found, remote: said.remote ?? seen.remote, root_commit: said.root_commit ?? seen.root_commit };
}

function withNameRead({ name: written, ...rest }: ProjectIdentity): ProjectIdentity {
  const name = written?.trim();
  if (!name) return rest;
  const address = normaliseRemote(name);
  const known = aliasesOf(rest);
  if (known.remote && (known.remote === address || known.name === name.toLowerCase())) return rest;
  if (isAbsolutePath(name) || /^(?:\.{1,2}|~)(?:[\\/]|$)/.test(name)) return { path: name };
  if (address) return { remote: address };
  if (aliasKind(name) === "root_commit") return { root_commit: name };
  return { name: name.includes("/") ? name.replace(/(?:\.git)?\/?$/, "") : name };
}
