import { type BigIntStats, realpathSync, statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { codeOf } from "../../core/errors.ts";

/** The ways in which a path can lead to nothing that this user could use. */
const UNREACHABLE = new Set([
  "ENOTDIR",
  "EACCES",
  "EPERM",
  "ELOOP",
  "ENAMETOOLONG",
  "EINVAL",
  "ERR_INVALID_ARG_VALUE",
]);

/** What is at `path`, following links. Undefined if nothing is. */
export function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch (error) {
    if (UNREACHABLE.has(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

/** Changes whenever the file does, or a folder's list of entries. Empty for nothing. */
export function stampOf(stats: BigIntStats | undefined): string {
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}` : "";
}

/** The absolute path with links resolved, as far as it still exists. */
export function realPath(path: string): string {
  const absolute = resolve(path.replace(/^~(?=[\\/]|$)/, () => homedir()));
  if (statOf(absolute)) return realpathSync.native(absolute);
  return dirname(absolute) === absolute ? absolute : join(realPath(dirname(absolute)), basename(absolute));
}

/**
 * `folder` and those above it, nearest first. It stops short of the home and temporary folders: dotfiles under
 * git or a stray manifest there don't make one project of everything beneath.
 */
export function foldersAbove(folder: string): string[] {
  const limits = [realPath(homedir()), realPath(tmpdir())];
  const folders = [folder];
  for (let next = dirname(folder); next !== dirname(next) && !limits.includes(next); next = dirname(next)) {
    folders.push(next);
  }
  return folders;
}

/** For a `catch`: `readdir(path).catch(ifCode("ENOENT"))` gives undefined for a missing folder, and throws the rest. */
export function ifCode(...expected: string[]): (error: unknown) => undefined {
  return (error) => {
    if (expected.includes(codeOf(error) ?? "")) return undefined;
    throw error;
  };
}
