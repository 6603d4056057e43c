import { type Kysely, type RawBuilder, type SqlBool, sql } from "kysely";
import type { OwnerFilter, Viewer } from "../../core/records/owner.ts";
import type { Stamped, Tables } from "./tables.ts";

export type SqlDialect = "sqlite" | "postgres";

/** What a set of records works through: a connection or transaction, bound to one tenant and one actor. */
export interface SqlScope {
  db: Kysely<Tables>;
  dialect: SqlDialect;
  tenant: string;
  actor: string;
  viewer?: Viewer;
  /** The same object for as long as the database is open, to hang caches on with a WeakMap. */
  database: object;
}

export function stamp(scope: SqlScope): Stamped {
  return { tenant: scope.tenant, actor: scope.actor };
}

const BATCH_SIZE = 500;

/** Slices that stay within both databases' limits on bound parameters. There are none for an empty list. */
export function* batches<T>(items: readonly T[]): Generator<T[]> {
  for (let start = 0; start < items.length; start += BATCH_SIZE) yield items.slice(start, start + BATCH_SIZE);
}

/** The base of each set of records. Every query in a subclass filters by `scope.tenant`. */
export abstract class SqlRecords {
  // Only declared: a field would first be defined as undefined, in every set of every transaction.
  declare protected readonly scope: SqlScope;

  constructor(scope: SqlScope) {
    this.scope = scope;
  }
}

/** The condition that rows of `table`, which has the four owner columns, are the tenant's, are in sight and fit `filter`. */
export function ownedBy(scope: SqlScope, table: string, filter: OwnerFilter): RawBuilder<SqlBool> {
  const column = (name: string): RawBuilder<unknown> => sql.ref(`${table}.${name}`);
  const terms = [sql`${column("tenant")} = ${scope.tenant}`, inSight(scope, table)];
  if (filter.project_id !== undefined) {
    const inProject = sql`${column("project_id")} = ${filter.project_id}`;
    terms.push(filter.or_no_project ? sql`(${inProject} or ${column("project_id")} is null)` : inProject);
  }
  for (const name of ["user_id", "agent_id", "session_id"] as const) {
    if (filter[name] !== undefined) terms.push(sql`${column(name)} = ${filter[name]}`);
  }
  return sql<SqlBool>`${sql.join(terms, sql` and `)}`;
}

/** The condition that the scope's viewer may see a row of `table`, which has a `user_id`. */
export function inSight({ viewer }: SqlScope, table: string): RawBuilder<SqlBool> {
  if (viewer === undefined) return sql<SqlBool>`true`;
  const user = sql.ref(`${table}.user_id`);
  return viewer === null
    ? sql<SqlBool>`${user} is null`
    : sql<SqlBool>`(${user} is null or ${user} = ${viewer})`;
}

/** The same for a row that has no user of its own: `column` holds the id of its owner in `table`, if it has one. */
export function ownerInSight(scope: SqlScope, column: string, table: string): RawBuilder<SqlBool> {
  if (scope.viewer === undefined) return sql<SqlBool>`true`;
  return sql<SqlBool>`not exists (select 1 from ${sql.table(table)} holder where holder.tenant = ${scope.tenant}
    and holder.id = ${sql.ref(column)} and not (${inSight(scope, "holder")}))`;
}

export async function inBatches<T>(
  keys: readonly string[],
  read: (keys: string[]) => Promise<T[]>,
): Promise<T[]> {
  const found: T[][] = [];
  for (const batch of batches(keys)) found.push(await read(batch));
  return found.flat();
}
