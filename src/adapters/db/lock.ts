import { lockTenant } from "./postgres/only-writer.ts";
import type { SqlScope } from "./sql-scope.ts";

/**
 * Holds a named lock until the transaction ends. Every name is covered by one wider lock, which is the
 * file's in SQLite and the tenant's in PostgreSQL, so no order of names can deadlock.
 */
export async function lock(scope: SqlScope, _name: string): Promise<void> {
  if (scope.dialect === "postgres") await lockTenant(scope);
}
