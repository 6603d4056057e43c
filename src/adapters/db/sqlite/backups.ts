import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type BetterSqlite3 from "better-sqlite3";
import { CompiledQuery, Kysely } from "kysely";
import { codeOf, HardwonError } from "../../../core/errors.ts";
import { newId } from "../../../core/ids.ts";
import { refuseNewerFormat } from "../migrate.ts";
import { beginEpoch } from "../search/head.ts";
import type { Tables } from "../tables.ts";
import { formatOf } from "./format-of.ts";
import { moveStore, openFile } from "./open-file.ts";
import { patiently, SqliteConnection, sqliteDialect } from "./sqlite-connection.ts";
import { corruptStore, explainCopyError } from "./sqlite-errors.ts";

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
async function openSound(path: string): Promise<SqliteConnection> {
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

interface Paths {
  store: string;
  /** Where to keep what the store held. */
  aside: string;
}

/** Replaces a store's content with a backup's. What was there, damaged or not, is kept up to its last write. */
export async function restoreBackup(backup: string, paths: Paths): Promise<{ kept: string | null }> {
  const source = await openBackup(backup, paths.store);
  try {
    refuseNewerFormat(await formatOf(source));
    const current = await openUnlessLost(paths.store);
    if (current) await overwrite(current, source.file, paths).finally(() => current.file.close());
    else await patiently(paths.store, () => replaceFiles(source.file, paths));
    return { kept: existsSync(paths.aside) ? paths.aside : null };
  } finally {
    source.file.close();
  }
}

async function openBackup(backup: string, store: string): Promise<SqliteConnection> {
  if (isSameFile(backup, store)) {
    const message = "The backup and the store are the same file.";
    throw new HardwonError("invalid_input", message, "Name the store with --db.");
  }
  try {
    return await openSound(backup);
  } catch (error) {
    if (!(error instanceof HardwonError)) throw error;
    const hint = "Nothing was restored. Give --restore a file that `hardwon backup` wrote.";
    throw new HardwonError(error.code, `The backup can't be used. ${error.message}`, hint, { cause: error });
  }
}

function isSameFile(...paths: [string, string]): boolean {
  const [a, b] = paths.map((path) => (existsSync(path) ? statSync(path, { bigint: true }) : undefined));
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

/** Undefined for a store that is missing or damaged. */
async function openUnlessLost(store: string): Promise<SqliteConnection | undefined> {
  if (!existsSync(store)) return undefined;
  try {
    return await openSound(store);
  } catch (error) {
    if (codeOf(error) === "store_corrupt") return undefined;
    throw error;
  }
}

/** SQLite's own copy is one transaction, so processes that have the store open see all of the backup or none. */
async function overwrite(
  current: SqliteConnection,
  backup: BetterSqlite3.Database,
  paths: Paths,
): Promise<void> {
  // In any other mode, the copy's lock would keep out the read that sets the store aside.
  await current.run("pragma journal_mode = wal");
  await patiently(paths.store, async () => {
    let isLocked = false;
    await backup.backup(paths.store, {
      // It is first called with the write lock taken and nothing copied, so no write can slip in between.
      progress({ totalPages }) {
        if (!isLocked) snapshot(current.file, paths.aside);
        isLocked = true;
        return totalPages;
      },
    });
    // The driver reports a copy that couldn't take the lock as finished.
    if (!isLocked) throw Object.assign(new Error("database is locked"), { code: "SQLITE_BUSY" });
  });
  await outdateSearchIndexes(current);
}

/** Processes that have the store open hold an index of memories that it no longer has. */
async function outdateSearchIndexes(connection: SqliteConnection): Promise<void> {
  const db = new Kysely<Tables>({ dialect: sqliteDialect(connection) });
  const tenants = await db
    .selectFrom("state")
    .select("tenant")
    .distinct()
    .where("tenant", "<>", "")
    .execute();
  for (const { tenant } of tenants)
    await beginEpoch({ db, dialect: "sqlite", tenant, actor: "restore", database: connection });
}

/** The copy is whole before anything is moved, so a full disk leaves all as it was. */
function replaceFiles(backup: BetterSqlite3.Database, { store, aside }: Paths): void {
  const copy = `${store}.${newId("restored")}`;
  snapshot(backup, copy);
  try {
    moveStore(store, aside);
    renameSync(copy, store);
  } finally {
    rmSync(copy, { force: true });
  }
}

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
