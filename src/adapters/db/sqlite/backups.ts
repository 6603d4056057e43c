import { existsSync, statSync } from "node:fs";
import { CompiledQuery } from "kysely";
import { HardwonError } from "../../../core/errors.ts";
import { formatOf } from "./format-of.ts";
import { openFile } from "./open-file.ts";
import { patiently } from "./patiently.ts";
import { snapshot } from "./snapshot.ts";
import { SqliteConnection } from "./sqlite-connection.ts";
import { corruptStore } from "./sqlite-errors.ts";

/** Copies a store while others go on using it. It never overwrites a file, and never copies a damaged store. */
export async function backUp(store: string, target: string): Promise<void> {
  if (existsSync(target))
    throw new HardwonError("conflict", `${target} exists already.`, "Choose another name for the backup.");
  const { file } = await openSound(store);
  await patiently(store, () => snapshot(file, target)).finally(() => file.close());
}

/** Throws `store_corrupt` with the first thing that SQLite finds wrong. It reads the whole file. */
export async function checkIntegrity(path: string): Promise<void> {
  (await openSound(path)).file.close();
}

/** Opens a store that exists and passes SQLite's integrity check, without changing it. The caller closes it. */
export async function openSound(path: string): Promise<SqliteConnection> {
  if (!existsSync(path) || statSync(path).isDirectory())
    throw new HardwonError("not_found", `There is no store at ${path}.`, "Check the path.");
  const connection = new SqliteConnection(openFile(path));
  try {
    if ((await formatOf(connection)) === 0) throw corruptStore(path, "it is empty");
    const { rows } = await connection.executeQuery<{ integrity_check: string }>(
      CompiledQuery.raw("pragma integrity_check(1)"),
    );
    if (rows[0]?.integrity_check !== "ok") throw corruptStore(path, `${rows[0]?.integrity_check}`);
    return connection;
  } catch (error) {
    connection.file.close();
    throw error;
  }
}
