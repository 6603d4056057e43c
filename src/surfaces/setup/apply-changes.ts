import {
  chmodSync,
  existsSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { HardwonError, messageOf } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { type FileChange, readSettings } from "./plan-changes.ts";

/** A running host may rewrite its settings while the preview is being read, so they are compared again first. */
export function applyChanges(changes: readonly FileChange[]): void {
  const moved = changes.find(({ path, before }) => readSettings(path) !== before);
  if (moved)
    throw new HardwonError(
      "conflict",
      `${moved.path} changed in the meantime.`,
      "No file was changed. Run this again.",
    );
  for (const { path, after } of changes) replaceFile(path, after);
}

/** Atomic, through any symbolic link, and keeping the file's permissions. */
export function replaceFile(path: string, text: string): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const unfinished = `${target}.${newId("part")}`;
  try {
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(unfinished, text, { mode: 0o600, flush: true });
    if (existsSync(target)) chmodSync(unfinished, statSync(target).mode);
    renameSync(unfinished, target);
  } catch (error) {
    if (existsSync(unfinished)) rmSync(unfinished);
    throw new HardwonError(
      "unavailable",
      `Can't write ${path}: ${messageOf(error)}.`,
      "Check its folder's permissions.",
    );
  }
}
