import { HandleEmptyInListsPlugin, Kysely, replaceWithNoncontingentExpression, sql } from "kysely";
import { HardwonError } from "../../../core/errors.ts";
import type { Database } from "../../../core/ports/store.ts";
import { type FormatMarker, migrate, refuseNewerFormat } from "../migrate.ts";
import { FORMAT_VERSION } from "../migrations/index.ts";
import { sqlDatabase } from "../sql-database.ts";
import type { Tables } from "../tables.ts";
import { readAddress } from "./address.ts";
import { postgresDialect } from "./postgres-dialect.ts";

/** Opens a store in an existing database, creating its tables as needed. One that is too new is left untouched. */
export async function openPostgres(url: string): Promise<Database> {
  const address = readAddress(url);
  const db = new Kysely<Tables>({
    dialect: postgresDialect(address),
    // SQLite takes `in ()` for false, and PostgreSQL for a syntax error.
    plugins: [new HandleEmptyInListsPlugin({ strategy: replaceWithNoncontingentExpression })],
  });
  try {
    const version = await formatOf(db as Kysely<unknown>);
    refuseNewerFormat(version);
    if (version === 0) await requireUtf8(db, address.shown);
    if (version < FORMAT_VERSION) await migrate(db as Kysely<unknown>, TABLE_MARKER);
  } catch (error) {
    await db.destroy();
    throw error;
  }
  return sqlDatabase({ db, dialect: "postgres", database: db });
}

async function formatOf(db: Kysely<unknown>): Promise<number> {
  // The catalogue is asked, because a look-up by name may remember a miss from before the lock was granted.
  const marker = await sql`select from pg_tables
    where schemaname = current_schema() and tablename = 'hardwon_format'`.execute(db);
  if (marker.rows.length === 0) return 0;
  const { rows } = await sql<{ version: number }>`select version from hardwon_format`.execute(db);
  return rows[0]?.version ?? 0;
}

async function requireUtf8(db: Kysely<Tables>, shown: string): Promise<void> {
  const { rows } = await sql<{ server_encoding: string }>`show server_encoding`.execute(db);
  const encoding = rows[0]?.server_encoding;
  // SQL_ASCII keeps whatever bytes it is given.
  if (encoding === "UTF8" || encoding === "SQL_ASCII") return;
  throw new HardwonError(
    "invalid_input",
    `db: the PostgreSQL database ${shown} is encoded in ${encoding}, which can't hold every text.`,
    "Create one with `createdb --encoding UTF8 --template template0`.",
  );
}

const TABLE_MARKER: FormatMarker = {
  dialect: "postgres",
  async read(db) {
    await sql`select pg_advisory_xact_lock(hashtextextended('hardwon format', 0))`.execute(db);
    return formatOf(db);
  },
  async write(db, version) {
    await sql`create table if not exists hardwon_format (version integer primary key)`.execute(db);
    await sql`delete from hardwon_format`.execute(db);
    await sql`insert into hardwon_format values (${version})`.execute(db);
  },
};
