import { OWNER_ONLY, replaceFile } from "../../adapters/replace-file.ts";
import { HardwonError } from "../../core/errors.ts";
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
  for (const { path, after } of changes) replaceFile(path, after, OWNER_ONLY);
}
