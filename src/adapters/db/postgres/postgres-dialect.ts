import {
  type Dialect,
  type Driver,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
} from "kysely";
import pg from "pg";
import { SECOND } from "../../../core/clock.ts";
import type { Address } from "./address.ts";
import { PostgresConnection } from "./postgres-connection.ts";
import { explainPostgresError } from "./postgres-errors.ts";
import { valueParsers } from "./values.ts";

/** Kysely's PostgreSQL dialect over a pool that replaces lost connections as they are needed. */
export function postgresDialect(address: Address): Dialect {
  return {
    createDriver: () => pooledDriver(address),
    createAdapter: () => new PostgresAdapter(),
    createQueryCompiler: () => new PostgresQueryCompiler(),
    createIntrospector: (db) => new PostgresIntrospector(db),
  };
}

function pooledDriver({ url, shown, poolSize }: Address): Driver {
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
  pool.on("error", () => undefined);

  return {
    init: () => Promise.resolve(),
    async acquireConnection() {
      try {
        return new PostgresConnection(await pool.connect(), shown);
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
    destroy: () => pool.end(),
  };
}
