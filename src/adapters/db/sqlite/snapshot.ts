import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { CompiledQuery } from "kysely";
import { newId } from "../../../core/ids.ts";
import type { SqliteConnection } from "./sqlite-connection.ts";
import { explainSqliteError } from "./sqlite-errors.ts";

/** Writes a consistent copy of an open store, for its owner alone. `target` appears whole or not at all. */
export async function snapshot(connection: SqliteConnection, target: string): Promise<void> {
  const unfinished = `${target}.${newId("part")}`;
  try {
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    writeFileSync(unfinished, "", { mode: 0o600 });
  } catch (error) {
    throw explainSqliteError(error, target);
  }
  try {
    await connection.executeQuery(CompiledQuery.raw("vacuum into ?", [unfinished]));
    // SQLite doesn't sync the copy.
    writeFileSync(unfinished, "", { flag: "a", flush: true });
    renameSync(unfinished, target);
  } finally {
    rmSync(unfinished, { force: true });
  }
}
