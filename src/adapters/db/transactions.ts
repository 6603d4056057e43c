import { CompiledQuery } from "kysely";
import type { SqlScope } from "./sql-scope.ts";

/** Runs `work` in the scope's transaction, or in a new one. One tenant's transactions run one at a time. */
export function atomically<T>(scope: SqlScope, work: (scope: SqlScope) => Promise<T>): Promise<T> {
  if (scope.db.isTransaction) return work(scope);
  if (scope.dialect === "postgres") return asOnlyWriter(scope, work);
  return scope.db.transaction().execute((db) => work({ ...scope, db }));
}

/**
 * Holds a named lock until the transaction ends. Every name is covered by one wider lock, which is the
 * file's in SQLite and the tenant's in PostgreSQL, so no order of names can deadlock.
 */
export async function lock(scope: SqlScope, _name: string): Promise<void> {
  if (scope.dialect === "postgres") await lockTenant(scope);
}

/** The server ends a transaction whose process has gone quiet, so that it can't hold up its tenant for good. */
const TAKE_LOCK = `select set_config('idle_in_transaction_session_timeout', '60s', true),
  set_config('lock_timeout', '90s', true), pg_advisory_xact_lock(hashtextextended($1, 0))`;

/** The transactions that hold their tenant's lock. */
const LOCKED = new WeakSet<object>();
/** For each open database, the end of each tenant's last transaction. */
const QUEUES = new WeakMap<object, Map<string, Promise<unknown>>>();

/**
 * Runs `work` in a transaction that is its tenant's only one, as every transaction is in SQLite. So what it
 * reads stays true until it commits, and a tenant's sequence numbers are committed in order, which cursors
 * depend on. Readers and other tenants never wait for it.
 */
function asOnlyWriter<T>(scope: SqlScope, work: (scope: SqlScope) => Promise<T>): Promise<T> {
  return inTurn(scope, () =>
    scope.db.transaction().execute(async (db) => {
      await lockTenant({ ...scope, db });
      return work({ ...scope, db });
    }),
  );
}

async function lockTenant({ db, tenant }: SqlScope): Promise<void> {
  if (LOCKED.has(db)) return;
  await db.executeQuery(CompiledQuery.raw(TAKE_LOCK, [`hardwon tenant ${tenant}`]));
  if (db.isTransaction) LOCKED.add(db);
}

/** Writers wait here and not on the server, where each would hold a connection that a reader could use. */
async function inTurn<T>({ database, tenant }: SqlScope, run: () => Promise<T>): Promise<T> {
  const queues = QUEUES.get(database) ?? new Map<string, Promise<unknown>>();
  QUEUES.set(database, queues);
  const turn = queues.get(tenant)?.then(run, run) ?? run();
  queues.set(tenant, turn);
  try {
    return await turn;
  } finally {
    if (queues.get(tenant) === turn) queues.delete(tenant);
  }
}
