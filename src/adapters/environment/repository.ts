import { readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { normaliseRemote } from "../../conditions/index.ts";
import { foldersAbove, realPath, statOf } from "../files/paths.ts";

/** Where a git repository keeps things, found by reading `.git` and never by running git. */
export interface Repository {
  /** The top of the working tree that was asked about. */
  top: string;
  /** The top of the main working tree, which its worktrees share. */
  mainTop: string;
  gitFolder: string;
  /** Holds what the worktrees share: the config, the refs and the objects. */
  commonFolder: string;
}

export function findRepository(folder: string): Repository | undefined {
  for (const top of foldersAbove(folder)) {
    const pointer = /^gitdir: (.+)/.exec(textOf(join(top, ".git")))?.[1];
    const gitFolder = resolve(top, pointer ?? ".git");
    if (!statOf(join(gitFolder, "HEAD")) && !statOf(join(gitFolder, "config"))) continue;
    const commonFolder = realPath(resolve(gitFolder, textOf(join(gitFolder, "commondir")) || "."));
    const mainTop = basename(commonFolder) === ".git" ? dirname(commonFolder) : top;
    return { top, mainTop, gitFolder, commonFolder };
  }
  return undefined;
}

/** Null when HEAD is detached, and undefined when the repository keeps its refs in a form not read here. */
export function branchOf({ gitFolder }: Repository): string | null | undefined {
  const head = textOf(join(gitFolder, "HEAD"));
  if (/^[\da-f]{40,}$/.test(head)) return null;
  const branch = /^ref: refs\/heads\/(.+)/.exec(head)?.[1];
  return branch === ".invalid" ? undefined : branch;
}

/** The normalised address of `origin`, else of the first remote that is on a host. */
export function remoteOf({ commonFolder }: Repository): string | undefined {
  const addresses = new Map<string, string>();
  let remote: string | undefined;
  for (const line of textOf(join(commonFolder, "config"))
    .split("\n")
    .map((text) => text.trim())) {
    if (line.startsWith("[")) remote = /^\[remote "(.*)"\]/i.exec(line)?.[1];
    const url = /^url\s*=\s*"?([^"\s]+)/i.exec(line)?.[1];
    const address = url && normaliseRemote(withUser(url));
    if (remote !== undefined && address && !addresses.has(remote)) addresses.set(remote, address);
  }
  return addresses.get("origin") ?? addresses.values().next().value;
}

/** The file system's own identity for the repository, where it records when a folder was made. */
export function checkoutOf({ commonFolder }: Repository): string | undefined {
  const stats = statOf(join(commonFolder, "refs"));
  return stats?.birthtimeNs ? `${stats.ino.toString(36)}-${stats.birthtimeNs.toString(36)}` : undefined;
}

/** In git's config `work:team/app` is a host's nickname, where as a project's name it would be just a name. */
function withUser(url: string): string {
  return /^[\w-]{2,}:(?!\/\/)/.test(url) ? `git@${url}` : url;
}

/** Git allows any bytes in its files, as in a user's name in Latin-1, so none are refused here. */
function textOf(path: string): string {
  return statOf(path)?.isFile() ? readFileSync(path, "utf8").trim() : "";
}
