import { CompiledQuery } from "kysely";
import type { SqlScope } from "../sql-scope.ts";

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
export function asOnlyWriter<T>(scope: SqlScope, work: (scope: SqlScope) => Promise<T>): Promise<T> {
  return inTurn(scope, () =>
    scope.db.transaction().execute(async (db) => {
      await lockTenant({ ...scope, db });
      return work({ ...scope, db });
    }),
  );
}

export async function lockTenant({ db, tenant }: SqlScope): Promise<void> {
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
