import { Kysely, sql } from "kysely";
import type { Database } from "../../../core/ports/store.ts";
import { type FormatMarker, migrate, refuseNewerFormat } from "../migrate.ts";
import { FORMAT_VERSION } from "../migrations/index.ts";
import { sqlDatabase } from "../sql-database.ts";
import type { Tables } from "../tables.ts";
import { openFile } from "./open-file.ts";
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
    const marker = headerMarker(path);
    const version = await marker.read(db as Kysely<unknown>);
    refuseNewerFormat(version);
    for (const pragma of PRAGMAS) await connection.run(`pragma ${pragma}`);
    if (version < FORMAT_VERSION) await migrate(db as Kysely<unknown>, marker);
  } catch (error) {
    connection.file.close();
    throw error;
  }
  return sqlDatabase({ db, dialect: "sqlite", database: connection });
}

function headerMarker(path: string): FormatMarker {
  return {
    dialect: "sqlite",
    async read(db) {
      const { rows } = await sql<{ application: number; version: number; objects: number }>`
        select application_id as application, user_version as version,
          (select count(*) from sqlite_schema) as objects
        from pragma_application_id, pragma_user_version`.execute(db);
      const [header] = rows;
      if (header?.application === APPLICATION_ID) return header.version;
      if (header?.objects === 0) return 0;
      throw corruptStore(path, "it holds another program's tables");
    },
    async write(db, version) {
      await sql.raw(`pragma application_id = ${APPLICATION_ID}`).execute(db);
      await sql.raw(`pragma user_version = ${version}`).execute(db);
    },
  };
}
