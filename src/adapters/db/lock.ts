import { sql } from "kysely";
import type { SqlScope } from "./sql-scope.ts";

/** Holds a named lock until the transaction ends. A SQLite transaction is the only writer already. */
export async function lock(scope: SqlScope, name: string): Promise<void> {
  if (scope.dialect === "sqlite") return;
  await sql`select pg_advisory_xact_lock(hashtextextended(${`${scope.tenant}:${name}`}, 0))`.execute(
    scope.db,
  );
}
