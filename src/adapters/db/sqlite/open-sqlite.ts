import { existsSync } from "node:fs";
import { CompiledQuery, Kysely } from "kysely";
import type { Database } from "../../../core/ports/store.ts";
import { type FormatMarker, migrate, refuseNewerFormat } from "../migrate.ts";
import { FORMAT_VERSION } from "../migrations/index.ts";
import { sqlDatabase } from "../sql-database.ts";
import type { Tables } from "../tables.ts";
import { openFile } from "./open-file.ts";
import { snapshot } from "./snapshot.ts";
import { SqliteConnection } from "./sqlite-connection.ts";
import { sqliteDialect } from "./sqlite-dialect.ts";
import { corruptStore } from "./sqlite-errors.ts";

/** "HWON", in the file's header. */
const APPLICATION_ID = 0x48574f4e;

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
    if (version < FORMAT_VERSION) {
      if (version > 0) await keepBeforeMigrating(connection, version);
      await migrate(db as Kysely<unknown>, headerMarker(connection));
    }
  } catch (error) {
    connection.file.close();
    throw error;
  }
  return sqlDatabase({ db, dialect: "sqlite", database: connection });
}

/** Of several processes that open an old store at once, the first one's copy is the one from before. */
async function keepBeforeMigrating(connection: SqliteConnection, version: number): Promise<void> {
  const backup = `${connection.file.name}.format-${version}.backup`;
  if (!existsSync(backup)) await snapshot(connection, backup);
}

/** The file's format version, or 0 for an empty database. Throws `store_corrupt` for another program's. */
export async function formatOf(connection: SqliteConnection): Promise<number> {
  const { rows } = await connection.executeQuery<{ application: number; version: number; objects: number }>(
    CompiledQuery.raw(`
      select application_id as application, user_version as version, (select count(*) from sqlite_schema) as objects
      from pragma_application_id, pragma_user_version`),
  );
  const [header] = rows;
  if (header?.application === APPLICATION_ID) return header.version;
  if (header?.objects === 0) return 0;
  throw corruptStore(connection.file.name, "it holds another program's tables");
}

/** There is one connection, so what is said on it is part of the migration's transaction. */
function headerMarker(connection: SqliteConnection): FormatMarker {
  return {
    dialect: "sqlite",
    read: () => formatOf(connection),
    async write(_db, version) {
      await connection.run(`pragma application_id = ${APPLICATION_ID}`);
      await connection.run(`pragma user_version = ${version}`);
    },
  };
}
