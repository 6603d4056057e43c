import { Kysely } from "kysely";
import type { Database } from "../../../core/ports/store.ts";
import { type FormatMarker, migrate, refuseNewerFormat } from "../migrate.ts";
import { FORMAT_VERSION } from "../migrations/index.ts";
import { sqlDatabase } from "../sql-database.ts";
import type { Tables } from "../tables.ts";
import { snapshot } from "./backups.ts";
import { APPLICATION_ID, formatOf } from "./format-of.ts";
import { openFile } from "./open-file.ts";
import { patiently, SqliteConnection, sqliteDialect } from "./sqlite-connection.ts";

const PRAGMAS = [
  "journal_mode = wal",
  // The driver's default for WAL can lose acknowledged writes in a power cut.
  "synchronous = full",
  "foreign_keys = on",
  // Deleted text is overwritten, so that erasure reaches the file's bytes.
  "secure_delete = on",
];

/** Opens or creates a store. One that is damaged, too new or another program's is refused and left untouched. */
export async function openSqlite(path: string): Promise<Database> {
  const connection = new SqliteConnection(openFile(path));
  const db = new Kysely<Tables>({ dialect: sqliteDialect(connection) });
  try {
    const version = await formatOf(connection);
    refuseNewerFormat(version);
    for (const pragma of PRAGMAS) await connection.run(`pragma ${pragma}`);
    if (version < FORMAT_VERSION) await migrate(db as Kysely<unknown>, headerMarker(connection));
  } catch (error) {
    connection.file.close();
    throw error;
  }
  return sqlDatabase({ db, dialect: "sqlite", database: connection });
}

/** There is one connection, so what is said on it is part of the migration's transaction. */
function headerMarker(connection: SqliteConnection): FormatMarker {
  return {
    dialect: "sqlite",
    read: () => formatOf(connection),
    backUp: (version) => backUpBeforeMigrating(connection.file.name, version),
    async write(_db, version) {
      await connection.run(`pragma application_id = ${APPLICATION_ID}`);
      await connection.run(`pragma user_version = ${version}`);
    },
  };
}

/** SQLite copies nothing from within a transaction, so this reads through a connection of its own. */
async function backUpBeforeMigrating(path: string, version: number): Promise<void> {
  const file = openFile(path);
  await patiently(path, () => snapshot(file, `${path}.format-${version}.backup`)).finally(() => file.close());
}
