import { type BigIntStats, statSync } from "node:fs";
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
