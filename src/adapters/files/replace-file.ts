import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { codeOf, HardwonError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";

/** For a file that may come to hold credentials. */
export const OWNER_ONLY = 0o600;

/** Atomic, and through any symbolic link. A file keeps its permissions, and a new one gets `mode`. */
export function replaceFile(path: string, content: string | Buffer, mode = 0o666): void {
  try {
    const target = linkedTo(path);
    const unfinished = `${target}.${newId("part")}`;
    const kept = statSync(target, { throwIfNoEntry: false })?.mode;
    mkdirSync(dirname(target), { recursive: true });
    try {
      writeFileSync(unfinished, content, { flag: "wx", mode: kept ?? mode, flush: true });
      if (kept !== undefined) chmodSync(unfinished, kept);
      renameSync(unfinished, target);
    } finally {
      rmSync(unfinished, { force: true });
    }
  } catch (cause) {
    const hint = "Check the path, its permissions and the free space.";
    throw new HardwonError("unavailable", `Can't write ${path} (${codeOf(cause)}).`, hint, { cause });
  }
}

/** CLAUDE.md is often a link to AGENTS.md, and must stay one even while that doesn't exist yet. */
function linkedTo(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? linkedTo(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
}
