import { existsSync, renameSync } from "node:fs";
import { resolve } from "node:path";
import { CompiledQuery } from "kysely";
import { HardwonError } from "../../../core/errors.ts";
import { refuseNewerFormat } from "../migrate.ts";
import { openFile } from "./open-file.ts";
import { formatOf } from "./open-sqlite.ts";
import { snapshot } from "./snapshot.ts";
import { SqliteConnection } from "./sqlite-connection.ts";
import { corruptStore, explainSqliteError } from "./sqlite-errors.ts";

/** Copies a store while others go on using it. It never overwrites a file, and never copies a damaged store. */
export async function backUp(store: string, target: string): Promise<void> {
  if (existsSync(target))
    throw new HardwonError("conflict", `${target} exists already.`, "Choose another name for the backup.");
  await withSoundStore(store, (connection) => snapshot(connection, target));
}

/** Replaces a store's content with a backup's. What was there, damaged or not, is first kept as `aside`. */
export async function restore(
  backup: string,
  store: string,
  aside: string,
): Promise<{ kept: string | null }> {
  if (resolve(backup) === resolve(store)) {
    throw new HardwonError(
      "invalid_input",
      "The backup and the store are the same file.",
      "Name the store with --db.",
    );
  }
  return withSoundStore(backup, async (source) => {
    refuseNewerFormat(await formatOf(source));
    const kept = existsSync(store) ? await setAside(store, aside) : null;
    openFile(store).close();
    // SQLite's own copy takes the store's locks, so processes that have it open see all of the backup or none.
    await source.file.backup(store).catch((error: unknown) => {
      throw explainSqliteError(error, store);
    });
    return { kept };
  });
}

/** Throws `store_corrupt` with the first thing that SQLite finds wrong. It reads the whole file. */
export function checkIntegrity(path: string): Promise<void> {
  return withSoundStore(path, () => Promise.resolve());
}

async function setAside(store: string, aside: string): Promise<string> {
  try {
    await backUp(store, aside);
  } catch (error) {
    if (!(error instanceof HardwonError && error.code === "store_corrupt")) throw error;
    for (const suffix of ["", "-wal", "-shm"])
      if (existsSync(store + suffix)) renameSync(store + suffix, aside + suffix);
  }
  return aside;
}

async function withSoundStore<T>(
  path: string,
  work: (connection: SqliteConnection) => Promise<T>,
): Promise<T> {
  if (!existsSync(path))
    throw new HardwonError("not_found", `There is no store at ${path}.`, "Check the path.");
  const connection = new SqliteConnection(openFile(path));
  try {
    if ((await formatOf(connection)) === 0) throw corruptStore(path, "it is empty");
    const { rows } = await connection.executeQuery<{ integrity_check: string }>(
      CompiledQuery.raw("pragma integrity_check(1)"),
    );
    if (rows[0]?.integrity_check !== "ok") throw corruptStore(path, `${rows[0]?.integrity_check}`);
    return await work(connection);
  } finally {
    connection.file.close();
  }
}
