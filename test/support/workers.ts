import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LockFile } from "../../src/adapters/files/lock-file.ts";

const DATA_FOLDERS = [".local/share/hardwon", "Library/Application Support/hardwon", "hardwon"];

/** The process ids of the workers that hooks with this home have started, and that are still at work. */
export function workersIn(home: string): number[] {
  return DATA_FOLDERS.map((data) => join(home, data, "spool"))
    .flatMap((spools) => (existsSync(spools) ? readdirSync(spools).map((name) => join(spools, name)) : []))
    .map((spool) => join(spool, "chores", "worker"))
    .flatMap((path) => {
      try {
        return new LockFile(path, 30_000).isHeld() ? Number(readFileSync(path, "utf8")) : [];
      } catch {
        return [];
      }
    });
}

export async function workersDone(home: string): Promise<void> {
  while (workersIn(home).length > 0) await sleep(25);
}
