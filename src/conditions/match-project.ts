import type { Project } from "../core/records/project.ts";
import { type Aliases, type AliasKind, aliasKind } from "./project-aliases.ts";

/**
 * The known projects that a place with these aliases is, surest first. Forks share a root commit, and a path
 * may pass from one repository to another, so those count only while nothing surer speaks against them.
 */
export function matchProjects(aliases: Aliases, known: Project[]): Project[] {
  const shares = (project: Project, kind: keyof Aliases): boolean =>
    project.aliases.includes(aliases[kind] ?? "");
  const differs = (project: Project, kind: AliasKind): boolean =>
    aliases[kind] !== undefined &&
    !shares(project, kind) &&
    project.aliases.some((alias) => aliasKind(alias) === kind);
  const agrees = (project: Project, ...kinds: AliasKind[]): boolean =>
    !kinds.some((kind) => differs(project, kind));
  // Without a history to compare, only the checkout can tell a new repository from the last one at its path.
  const isUnopposed = (project: Project): boolean =>
    agrees(project, "remote", "root_commit") &&
    (shares(project, "root_commit") || agrees(project, "checkout"));

  const rules: ((project: Project) => boolean)[] = [
    (project) => shares(project, "remote"),
    (project) => shares(project, "checkout"),
    (project) => shares(project, "root_commit") && shares(project, "path") && agrees(project, "checkout"),
    (project) =>
      shares(project, "name") && agrees(project, "remote") && (!aliases.remote || isOwnerAndRepo(aliases)),
    (project) => shares(project, "root_commit") && agrees(project, "remote"),
    (project) => shares(project, "path") && isUnopposed(project),
    (project) => shares(project, "folder") && isUnopposed(project),
  ];
  return [...new Set(rules.flatMap((rule) => known.filter(rule)))];
}

/** A bare word is too common a name to be taken for the repository at `host/word`. */
function isOwnerAndRepo({ name }: Aliases): boolean {
  return name?.includes("/") ?? false;
}
