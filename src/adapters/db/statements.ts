import { CompiledQuery } from "kysely";
import { batches, type SqlScope } from "./sql-scope.ts";
import { SqliteConnection } from "./sqlite/sqlite-connection.ts";

const ROWS_PER_INSERT = 256;
/** A long list is cut at a multiple of this, so that few different statements have to be prepared. */
const ROUND_ROWS = 32;

/**
 * Runs SQL text with `?` for each parameter. Writing and recalling a memory take less time than Kysely
 * takes to build their queries, so those paths come this way.
 */
export async function query<Row>(scope: SqlScope, text: string, parameters: unknown[] = []): Promise<Row[]> {
  const { db, dialect, database } = scope;
  // A transaction already holds SQLite's one connection, and has no turn to wait for.
  if (db.isTransaction && database instanceof SqliteConnection)
    return (await database.executeQuery<Row>({ sql: text, parameters })).rows;

  let count = 0;
  const sql = dialect === "sqlite" ? text : text.replaceAll("?", () => `$${++count}`);
  const { rows } = await db.executeQuery<Row>(CompiledQuery.raw(sql, parameters));
  return rows;
}

/** The condition that `column` is among `values`. Its text is the same for any list, so it stays prepared. */
export function among(
  scope: SqlScope,
  column: string,
  values: readonly unknown[],
): [sql: string, list: unknown] {
  return scope.dialect === "sqlite"
    ? [`${column} in (select value from json_each(?))`, JSON.stringify(values)]
    : [`${column} = any(?)`, values];
}

/** Runs the statement that `around` makes of a `values` list, as many times as `rows` need. */
export async function withRows<Row>(
  scope: SqlScope,
  rows: readonly unknown[][],
  around: (values: string) => string,
): Promise<Row[]> {
  const returned: Row[] = [];
  const tuple = `(${"?,".repeat((rows[0]?.length ?? 1) - 1)}?)`;
  for (let start = 0; start < rows.length; ) {
    const most = Math.min(rows.length - start, ROWS_PER_INSERT);
    const batch = rows.slice(start, start + (most - (most % ROUND_ROWS) || most));
    start += batch.length;
    const values = `values ${`${tuple},`.repeat(batch.length - 1)}${tuple}`;
    returned.push(...(await query<Row>(scope, around(values), ([] as unknown[]).concat(...batch))));
  }
  return returned;
}

/** Runs `statement` on the tenant's rows whose `column` holds one of `keys`. It must end where `where` would begin. */
export async function keyed<Row>(
  scope: SqlScope,
  statement: string,
  column: string,
  keys: readonly (string | number)[],
): Promise<Row[]> {
  const found: Row[][] = [];
  for (const batch of batches(keys)) {
    const [wanted, list] = among(scope, column, batch);
    found.push(await query<Row>(scope, `${statement} where ${wanted} and tenant = ?`, [list, scope.tenant]));
  }
  return found.flat();
}
