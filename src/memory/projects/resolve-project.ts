import {
  aliasesOf,
  aliasKind,
  hasPartedFrom,
  isAbsolutePath,
  isRenamedBy,
  matchProjects,
  nameOf,
  normaliseRemote,
  readLocator,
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
  /** For a new project, the stored one that its checkout or its remote once belonged to. */
  former?: Project | undefined;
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
  await warnOfLookalikes(context, identity, name, resolution);
  // A token that is limited to a project could otherwise claim any other name for it.
  const { stored: found } = resolution;
  if (context.actor.projects && found && !found.aliases.includes(aliasesOf(identity).name ?? name))
    return found;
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
  if (!stored) {
    const former = known.find((project) => hasPartedFrom(project, lasting));
    return { project: { id: newId("prj"), name, aliases }, stored, unclaimed: aliases, rivals, former };
  }

  const unclaimed = aliases.filter((alias) => !stored.aliases.includes(alias));
  if (lasting.path && known.length > 1 && !unclaimed.includes(lasting.path)) {
    const [holder] = await store.projects.byAliases([lasting.path]);
    if (holder?.id !== stored.id) unclaimed.push(lasting.path);
  }
  const project = {
    id: stored.id,
    name: isRenamedBy(stored, identity) ? name : stored.name,
    aliases: [...new Set([...stored.aliases, ...aliases])],
  };
  return { project, stored, unclaimed, rivals };
}

function isSettled({ project, stored, unclaimed }: Resolution): boolean {
  return project.name === stored?.name && unclaimed.length === 0;
}

async function warnOfLookalikes(
  context: Context,
  { shown_remote }: ProjectIdentity,
  name: string,
  { project, stored, rivals, former }: Resolution,
): Promise<void> {
  if (former) {
    context.warn({
      code: "project_split",
      message: `${name} began as a clone of the same repository as ${former.name}, and is kept apart from it. If the remote was only renamed, join the two with project_merge.`,
    });
  }
  const isName = aliasKind(name) === "name";
  const namesOf = (projects: Project[]): string => projects.map((other) => other.name).join(" or ");
  // A path that has merely passed from one project to the next is no cause for doubt.
  const others = rivals.filter(
    (rival) => isName || (aliasKind(name) !== "path" && aliasKind(rival.name) !== "remote"),
  );
  // The import that showed a folder's remote goes on to merge the two.
  if (others.length > 0 && !shown_remote) {
    context.warn({
      code: "project_ambiguous",
      message: `Took ${name} for the project ${project.name}. It also fits ${namesOf(others)}, whose records are kept apart: name it as project to reach them, or join the two with project_merge.`,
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
  if (!identity.path || identity.checkout) return identity;
  const found = (await machine?.workspaces.identify(identity.path)) ?? { path: identity.path };
  const [said, seen] = [aliasesOf(identity), aliasesOf(found)];
  if (said.root_commit && seen.root_commit && said.root_commit !== seen.root_commit) return identity;
  if (said.remote && seen.remote && said.remote !== seen.remote) return identity;
  const whole = {
    ...found,
    remote: said.remote ?? seen.remote,
    root_commit: said.root_commit ?? seen.root_commit,
  };
  if (found.checkout ?? seen.remote ?? seen.root_commit) return whole;
  const { shown_remote } = identity;
  return {
    ...whole,
    ...outOfWorktree(whole.path),
    ...(!whole.remote && { remote: shown_remote, shown_remote }),
  };
}

const WORKTREE = /^(.+?)[\\/](?:\.claude[\\/]worktrees|\.worktrees)[\\/]./;
const HOME = /^(?:[a-z]:)?[\\/](?:root|(?:users|home)[\\/][^\\/]+)$/i;

/** A repository keeps its own worktrees in a folder of this name. One in a home folder holds those of many. */
function outOfWorktree(path = ""): ProjectIdentity {
  const top = WORKTREE.exec(path)?.[1];
  return top === undefined || HOME.test(top) ? {} : { path: top, folder: path };
}

function withNameRead({ name: written, ...rest }: ProjectIdentity): ProjectIdentity {
  if (!written?.trim()) return rest;
  const { name, ...marks } = readLocator(written.trim());
  const address = normaliseRemote(name);
  const known = aliasesOf(rest);
  if (known.remote && (known.remote === address || known.name === name.toLowerCase())) return rest;
  if (isAbsolutePath(name) || /^(?:\.{1,2}|~)(?:[\\/]|$)/.test(name)) return { path: name, ...marks };
  if (address) return { remote: address, ...marks };
  if (aliasKind(name) === "root_commit") return { root_commit: name };
  return { name: name.includes("/") ? name.replace(/(?:\.git)?\/?$/, "") : name };
}
