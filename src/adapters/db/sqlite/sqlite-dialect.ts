import { type Dialect, type Driver, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from "kysely";
import type { SqliteConnection } from "./sqlite-connection.ts";

/** Kysely's SQLite dialect over one connection that callers take turns on. */
export function sqliteDialect(connection: SqliteConnection): Dialect {
  return {
    createDriver: () => turnTakingDriver(connection),
    createAdapter: () => new SqliteAdapter(),
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (db) => new SqliteIntrospector(db),
  };
}

function turnTakingDriver(connection: SqliteConnection): Driver {
  const waiting: (() => void)[] = [];
  let taken = false;

  async function acquireConnection(): Promise<SqliteConnection> {
    if (taken) await new Promise<void>((resolve) => waiting.push(resolve));
    taken = true;
    return connection;
  }

  async function releaseConnection(): Promise<void> {
    const next = waiting.shift();
    if (next) next();
    else taken = false;
  }

  return {
    init: () => Promise.resolve(),
    acquireConnection,
    releaseConnection,
    // Taking the write lock at the start means that no transaction fails halfway for want of it.
    beginTransaction: () => connection.run("begin immediate"),
    commitTransaction: () => connection.run("commit"),
    async rollbackTransaction() {
      // SQLite has already rolled back after some faults, such as a full disk.
      if (connection.file.inTransaction) await connection.run("rollback");
    },
    async destroy() {
      await acquireConnection();
      connection.file.close();
      await releaseConnection();
    },
  };
}
