import { realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { statOf } from "./file-stamp.ts";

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
