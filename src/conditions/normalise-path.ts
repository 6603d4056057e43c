import { posix } from "node:path";

const WINDOWS_ROOT = /^(?:[a-z]:(?:[\\/]|$)|\\\\)/i;

export function isAbsolutePath(path: string): boolean {
  return path.startsWith("/") || WINDOWS_ROOT.test(path);
}

/**
 * The one spelling of an absolute path, by the rules of the system that it comes from, whichever this one is:
 * `C:\Repo\src\` and `c:/repo/src` are the same folder.
 */
export function normalisePath(path: string): string {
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
