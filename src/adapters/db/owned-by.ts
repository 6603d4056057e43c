import { type RawBuilder, type SqlBool, sql } from "kysely";
import type { OwnerFilter } from "../../core/records/owner.ts";
import type { SqlScope } from "./sql-scope.ts";

/** The condition that rows of `table`, which has the four owner columns, are the tenant's and fit `filter`. */
export function ownedBy(scope: SqlScope, table: string, filter: OwnerFilter): RawBuilder<SqlBool> {
  const column = (name: string): RawBuilder<unknown> => sql.ref(`${table}.${name}`);
  const terms = [sql`${column("tenant")} = ${scope.tenant}`];
  if (filter.project_id !== undefined) {
    const inProject = sql`${column("project_id")} = ${filter.project_id}`;
    terms.push(filter.or_no_project ? sql`(${inProject} or ${column("project_id")} is null)` : inProject);
  }
  for (const name of ["user_id", "agent_id", "session_id"] as const) {
    if (filter[name] !== undefined) terms.push(sql`${column(name)} = ${filter[name]}`);
  }
  return sql<SqlBool>`${sql.join(terms, sql` and `)}`;
}
