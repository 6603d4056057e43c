import { posix } from "node:path";
import type { Project, ProjectIdentity } from "../core/records/project.ts";

/** From the worst name for a project to the best. An alias's kind shows in its form. */
const ALIAS_KINDS = ["checkout", "root_commit", "path", "name", "remote"] as const;
export type AliasKind = (typeof ALIAS_KINDS)[number];

const CHECKOUT = "checkout:";

export function aliasKind(alias: string): AliasKind {
  if (alias.startsWith(CHECKOUT)) return "checkout";
  if (isAbsolutePath(alias)) return "path";
  if (/^(?:[\da-f]{40}|[\da-f]{64})$/i.test(alias)) return "root_commit";
  return normaliseRemote(alias) ? "remote" : "name";
}

function isBetterName(name: string, than: string): boolean {
  return ALIAS_KINDS.indexOf(aliasKind(name)) > ALIAS_KINDS.indexOf(aliasKind(than));
}

/**
 * An identity with each part as it is stored. `name` is `owner/repo` when there is a remote, and `sighting` records
 * that this checkout had this remote.
 */
export type Aliases = Partial<Record<AliasKind | "folder" | "sighting", string | undefined>>;

export function aliasesOf({ name, remote, root_commit, checkout, path, folder }: ProjectIdentity): Aliases {
  const address = remote === undefined ? undefined : normaliseRemote(remote);
  return {
    remote: address,
    name: address?.slice(address.indexOf("/") + 1) ?? name?.toLowerCase(),
    root_commit: root_commit?.toLowerCase(),
    checkout: checkout && `${CHECKOUT}${checkout}`,
    sighting: checkout && address && `${CHECKOUT}${checkout} ${address}`,
    path: path && normalisePath(path),
    folder: folder && normalisePath(folder),
  };
}

/** What a project of this identity is called: its remote, else its given name, its path or its root commit. */
export function nameOf(identity: ProjectIdentity): string | undefined {
  const { remote, root_commit, path } = aliasesOf(identity);
  return remote ?? identity.name ?? path ?? root_commit;
}

const LOCATOR = /^(.+?)(?:#checkout:([\w.-]+))?(?:#([\da-f]{40}|[\da-f]{64}))?$/s;

/**
 * What to give a server as `project`, since it can't look at the checkout: the name, and then what outlasts a change
 * of name, as in `example.com/acme/shop#checkout:5f1c09ab.2kx-9d`. The part before the dot stands for the computer.
 */
export function locatorOf(identity: ProjectIdentity, computer: string): string | undefined {
  const name = nameOf(identity);
  const { remote, checkout, root_commit } = identity;
  const marks = [checkout && `${CHECKOUT}${computer}.${checkout}`, !remote && root_commit];
  return name && [name, ...marks.filter(Boolean)].join("#");
}

/** The parts of what `locatorOf` wrote. Any other text is only a name. */
export function readLocator(locator: string): ProjectIdentity & { name: string } {
  const [, name = locator, checkout, root_commit] = LOCATOR.exec(locator) ?? [];
  return { name, ...(checkout && { checkout }), ...(root_commit && { root_commit }) };
}

/** The aliases that a person might call the project by, other than its name. */
export function otherNames({ name, aliases }: Project): string[] {
  return aliases.filter(
    (alias) => alias !== name.toLowerCase() && alias !== name && aliasKind(alias) !== "checkout",
  );
}

/**
 * The known projects that a place with these aliases is, surest first. All that began from one starter share a root
 * commit, and a path may pass from one repository to another, so those count only while nothing speaks against them.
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
    (project) => shares(project, "remote") && shares(project, "checkout"),
    (project) => shares(project, "remote"),
    (project) => shares(project, "checkout"),
    (project) => shares(project, "root_commit") && shares(project, "path") && agrees(project, "checkout"),
    (project) =>
      shares(project, "name") && agrees(project, "remote") && (!aliases.remote || isOwnerAndRepo(aliases)),
    (project) => shares(project, "root_commit") && agrees(project, "remote", "checkout", "path"),
    (project) => shares(project, "path") && isUnopposed(project),
    (project) => shares(project, "folder") && isUnopposed(project),
  ];
  const candidates = known.filter((project) => !hasPartedFrom(project, aliases));
  return [...new Set(rules.flatMap((rule) => candidates.filter(rule)))];
}

/**
 * Whether a checkout and a project only began alike. Git can't tell a renamed remote from a starter's clone that was
 * given its own, and to mistake the second for the first would show one client's records to another.
 */
export function hasPartedFrom(project: Project, { checkout, remote }: Aliases): boolean {
  if (!checkout || !remote || aliasKind(project.name) !== "remote") return false;
  const { aliases, name } = project;
  const checkouts = aliases.filter((alias) => alias.startsWith(CHECKOUT) && !alias.includes(" "));
  const had = (one: string, address: string): boolean => aliases.includes(`${one} ${address}`);

  // A new clone of an address that the project has left.
  if (!checkouts.includes(checkout))
    return remote !== name && checkouts.some((one) => had(one, remote) && had(one, name));
  if (aliases.includes(remote)) return false;

  // A new remote, after another checkout took the project elsewhere, or while the same computer has another clone.
  const isBehind = !had(checkout, name) && aliases.some((alias) => alias.startsWith(`${checkout} `));
  const isInOneFolder = aliases.filter(isAbsolutePath).length === 1;
  const computerOf = (one: string): string => one.slice(0, one.indexOf(".") + 1);
  const clones = checkouts.filter((one) => computerOf(one) === computerOf(checkout));
  return isBehind || (clones.length > 1 && !isInOneFolder);
}

/** Whether the project takes the name that this identity gives it. An old transcript or a stale clone has a former one. */
export function isRenamedBy(project: Project, identity: ProjectIdentity): boolean {
  const [name = project.name, { checkout }] = [nameOf(identity), aliasesOf(identity)];
  if (isBetterName(name, project.name)) return true;
  if (!checkout || isBetterName(project.name, name)) return false;
  return !project.aliases.includes(name) || project.aliases.includes(`${checkout} ${project.name}`);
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
