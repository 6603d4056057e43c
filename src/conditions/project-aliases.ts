import { posix } from "node:path";
import type { Project, ProjectIdentity } from "../core/records/project.ts";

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

const WINDOWS_ROOT = /^(?:[a-z]:(?:[\\/]|$)|\\\\)/i;

export function isAbsolutePath(path: string): boolean {
  return path.startsWith("/") || WINDOWS_ROOT.test(path);
}

/**
 * The one spelling of an absolute path, by the rules of the system that it comes from, whichever this one is:
 * `C:\Repo\src\` and `c:/repo/src` are the same folder.
 */
function normalisePath(path: string): string {
  const tidy = (text: string): string => posix.normalize(text).replace(/(?<=.)\/$/, "");
  if (!WINDOWS_ROOT.test(path)) return tidy(path);
  const forward = path
    .replace(/^\\\\\?\\/, "")
    .replaceAll("\\", "/")
    .toLowerCase();
  return forward.startsWith("//") ? `/${tidy(forward)}` : tidy(forward);
}

/** `file` as the project at `top` knows it, with forward slashes. Undefined if it lies outside. */
export function pathWithin(top: string, file: string): string | undefined {
  const prefix = normalisePath(top).replace(/\/?$/, "/");
  const path = normalisePath(file);
  return path.startsWith(prefix) ? path.slice(prefix.length) : undefined;
}

const URL_FORM = /^([a-z][a-z\d+.-]*):\/\/(?:[^/]*@)?([^/:@]+)(?::[^/]*)?\/(.+)$/i;
const SCP_FORM = /^(?:[^\s/@]+@([^\s/:@]+)|([^\s/:@]+\.[^\s/:@]+)):(.+)$/;
const BARE_FORM = /^((?:[a-z\d-]+\.)+[a-z][a-z\d-]*)(?::\d+)?\/(.+)$/i;

/** Room for an access token in the address. The patterns take quadratic time, so nothing longer is tried. */
const LONGEST_REMOTE = 4096;

/** Hosts that serve the same repositories as another, over SSH. */
const MAIN_HOSTS = new Map([
  ["ssh.github.com", "github.com"],
  ["altssh.gitlab.com", "gitlab.com"],
  ["altssh.bitbucket.org", "bitbucket.org"],
  ["ssh.dev.azure.com", "dev.azure.com"],
]);

/**
 * A git remote in any spelling as `host/owner/repo`, with no scheme, credentials, port or `.git`.
 * Undefined for whatever is not on a host, such as a plain name or a folder.
 */
export function normaliseRemote(remote: string): string | undefined {
  if (remote.length > LONGEST_REMOTE) return undefined;
  const [givenHost, givenPath] = splitRemote(remote.trim());
  if (!givenHost || !givenPath) return undefined;
  const plainHost = givenHost.toLowerCase().replace(/^www\./, "");
  const host = MAIN_HOSTS.get(plainHost) ?? plainHost;
  const segments = (givenPath.toLowerCase().split(/[?#]/)[0] ?? "").split("/").filter(Boolean);
  const named =
    host === "dev.azure.com"
      ? segments.filter((segment) => segment !== "v3" && segment !== "_git")
      : segments;
  const path = named.join("/").replace(/\.git$/, "");
  return path ? `${host}/${path}` : undefined;
}

function splitRemote(remote: string): [host?: string, path?: string] {
  const url = URL_FORM.exec(remote);
  if (url) return url[1]?.toLowerCase() === "file" ? [] : [url[2], url[3]];
  if (remote.includes("://")) return [];
  const bare = BARE_FORM.exec(remote);
  if (bare) return [bare[1], bare[2]];
  const scp = SCP_FORM.exec(remote);
  return scp ? [scp[1] ?? scp[2], scp[3]] : [];
}
