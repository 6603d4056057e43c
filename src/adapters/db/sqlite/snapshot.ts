import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type BetterSqlite3 from "better-sqlite3";
import { newId } from "../../../core/ids.ts";
import { explainCopyError } from "./sqlite-errors.ts";

/**
 * Writes a consistent copy of an open store, for its owner alone. `target` appears whole or not at all.
 * It only reads the store, so it works while another connection holds the write lock.
 */
export function snapshot(store: BetterSqlite3.Database, target: string): void {
  const unfinished = `${target}.${newId("part")}`;
  try {
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(unfinished, "", { mode: 0o600 });
      store.prepare("vacuum into ?").run(unfinished);
      // SQLite doesn't sync the copy.
      writeFileSync(unfinished, "", { flag: "a", flush: true });
      renameSync(unfinished, target);
    } finally {
      rmSync(unfinished, { force: true });
    }
  } catch (error) {
    throw explainCopyError(error, target);
  }
}
