import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { userFolders } from "./user-folders.ts";

/** Ends the name of the one file of a session's log that holds a person's words. */
export const WORDS_SUFFIX = ".said";

/** Where hooks keep their logs: apart from the store and the spool, so that they can still note a failure of either. */
export function sessionLogFolder(): string {
  return join(userFolders().cache, "sessions");
}

export function sessionLogFiles(): string[] {
  const folder = sessionLogFolder();
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

export function dropLoggedWords(): void {
  for (const path of sessionLogFiles()) if (path.endsWith(WORDS_SUFFIX)) rmSync(path, { force: true });
}
