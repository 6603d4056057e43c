import type { Project, ProjectIdentity } from "../core/records/project.ts";
import { isAbsolutePath, normalisePath } from "./normalise-path.ts";
import { normaliseRemote } from "./normalise-remote.ts";

/** From the worst name for a project to the best. An alias's kind shows in its form. */
const ALIAS_KINDS = ["checkout", "path", "root_commit", "name", "remote"] as const;
export type AliasKind = (typeof ALIAS_KINDS)[number];

const CHECKOUT = "checkout:";

export function aliasKind(alias: string): AliasKind {
  if (alias.startsWith(CHECKOUT)) return "checkout";
  if (isAbsolutePath(alias)) return "path";
  if (/^(?:[\da-f]{40}|[\da-f]{64})$/i.test(alias)) return "root_commit";
  return normaliseRemote(alias) ? "remote" : "name";
}

export function isBetterName(name: string, than: string): boolean {
  return ALIAS_KINDS.indexOf(aliasKind(name)) > ALIAS_KINDS.indexOf(aliasKind(than));
}

/** An identity with each part as it is stored. `name` is `owner/repo` when there is a remote. */
export type Aliases = Partial<Record<AliasKind | "folder", string | undefined>>;

export function aliasesOf({ name, remote, root_commit, checkout, path, folder }: ProjectIdentity): Aliases {
  const address = remote === undefined ? undefined : normaliseRemote(remote);
  return {
    remote: address,
    name: address?.slice(address.indexOf("/") + 1) ?? name?.toLowerCase(),
    root_commit: root_commit?.toLowerCase(),
    checkout: checkout && `${CHECKOUT}${checkout}`,
    path: path && normalisePath(path),
    folder: folder && normalisePath(folder),
  };
}

/** What a project of this identity is called: its remote, else its given name, its root commit or its path. */
export function nameOf(identity: ProjectIdentity): string | undefined {
  const { remote, root_commit, path } = aliasesOf(identity);
  return remote ?? identity.name ?? root_commit ?? path;
}

/** The aliases that a person might call the project by, other than its name. */
export function otherNames({ name, aliases }: Project): string[] {
  return aliases.filter(
    (alias) => alias !== name.toLowerCase() && alias !== name && aliasKind(alias) !== "checkout",
  );
}
