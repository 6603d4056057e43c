import {
  type Dialect,
  type Driver,
  HandleEmptyInListsPlugin,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  replaceWithNoncontingentExpression,
  sql,
} from "kysely";
import pg from "pg";
import { SECOND } from "../../../core/clock.ts";
import { HardwonError } from "../../../core/errors.ts";
import type { Database } from "../../../core/ports/store.ts";
import { type FormatMarker, migrate, refuseNewerFormat } from "../migrate.ts";
import { FORMAT_VERSION } from "../migrations/index.ts";
import { sqlDatabase } from "../sql-database.ts";
import type { Tables } from "../tables.ts";
import { type Address, readAddress } from "./postgres-address.ts";
import { PostgresConnection, valueParsers } from "./postgres-connection.ts";
import { explainPostgresError, isAboutTls } from "./postgres-errors.ts";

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

/** Kysely's PostgreSQL dialect over a pool that replaces lost connections as they are needed. */
function postgresDialect(address: Address): Dialect {
  return {
    createDriver: () => pooledDriver(address),
    createAdapter: () => new PostgresAdapter(),
    createQueryCompiler: () => new PostgresQueryCompiler(),
    createIntrospector: (db) => new PostgresIntrospector(db),
  };
}

function openPool(url: string, poolSize: number): pg.Pool {
  const pool = new pg.Pool({
    connectionString: url,
    max: poolSize,
    types: valueParsers(),
    fallback_application_name: "hardwon",
    connectionTimeoutMillis: 15 * SECOND,
    idleTimeoutMillis: 60 * SECOND,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10 * SECOND,
    allowExitOnIdle: true,
  });
  // The pool has dropped the idle connection by now, and no call was using it.
  return pool.on("error", () => undefined);
}

function pooledDriver({ url, fallback, shown, poolSize }: Address): Driver {
  const pools = [url, fallback].flatMap((one) => (one ? openPool(one, poolSize) : []));

  /** The pool that last connected is tried first. */
  async function connect(): Promise<pg.PoolClient> {
    const [first, second] = pools as [pg.Pool, pg.Pool?];
    try {
      return await first.connect();
    } catch (error) {
      if (!second || !isAboutTls(error)) throw error;
      // Where the other way is not offered at all, the first refusal is the one that names the cause.
      const client = await second
        .connect()
        .catch((other) => Promise.reject(isAboutTls(other) ? error : other));
      pools.splice(0, 2, second, first);
      return client;
    }
  }

  return {
    init: () => Promise.resolve(),
    async acquireConnection() {
      try {
        return new PostgresConnection(await connect(), shown);
      } catch (error) {
        throw explainPostgresError(error, shown);
      }
    },
    releaseConnection: async (connection: PostgresConnection) => connection.release(),
    // The level is always named: under a stricter default, a writer would not see what it had waited for.
    async beginTransaction(connection: PostgresConnection, { isolationLevel = "read committed" }) {
      await connection.run(`begin isolation level ${isolationLevel}`);
    },
    commitTransaction: (connection: PostgresConnection) => connection.commit(),
    rollbackTransaction: (connection: PostgresConnection) => connection.rollBack(),
    destroy: async () => void (await Promise.all(pools.map((pool) => pool.end()))),
  };
}
