import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { statOf } from "./paths.ts";
import { userFolders } from "./user-folders.ts";

/** Whether it was kept. Without it, `doctor` knows less and nothing else changes. */
export function noteFired(host: string): boolean {
  try {
    mkdirSync(dirname(pathOf(host)), { recursive: true, mode: 0o700 });
    writeFileSync(pathOf(host), "", { mode: 0o600 });
    return true;
  } catch {
    return false;
  }
}

/** When a host last ran Hardwon's hook. */
export function lastFired(host: string): Date | undefined {
  return statOf(pathOf(host))?.mtime;
}

function pathOf(host: string): string {
  return join(userFolders().data, "fired", host);
}
