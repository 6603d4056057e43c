import { among, query } from "../search/statements.ts";
import { batches, type SqlScope } from "../sql-scope.ts";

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
