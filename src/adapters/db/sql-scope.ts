import type { Kysely } from "kysely";
import { asOnlyWriter } from "./postgres/only-writer.ts";
import type { Tables } from "./tables.ts";

export type SqlDialect = "sqlite" | "postgres";

/** What a set of records works through: a connection or transaction, bound to one tenant and one actor. */
export interface SqlScope {
  db: Kysely<Tables>;
  dialect: SqlDialect;
  tenant: string;
  actor: string;
  /** The same object for as long as the database is open, to hang caches on with a WeakMap. */
  database: object;
}

/** The columns that every table has. */
export interface Stamped {
  tenant: string;
  actor: string;
}

export function stamp(scope: SqlScope): Stamped {
  return { tenant: scope.tenant, actor: scope.actor };
}

const BATCH_SIZE = 500;

/** Slices that stay within both databases' limits on bound parameters. There are none for an empty list. */
export function* batches<T>(items: readonly T[]): Generator<T[]> {
  for (let start = 0; start < items.length; start += BATCH_SIZE) yield items.slice(start, start + BATCH_SIZE);
}

/** Runs `work` in the scope's transaction, or in a new one. One tenant's transactions run one at a time. */
export function atomically<T>(scope: SqlScope, work: (scope: SqlScope) => Promise<T>): Promise<T> {
  if (scope.db.isTransaction) return work(scope);
  if (scope.dialect === "postgres") return asOnlyWriter(scope, work);
  return scope.db.transaction().execute((db) => work({ ...scope, db }));
}
