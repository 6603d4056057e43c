import { query } from "../search/statements.ts";
import type { SqlScope } from "../sql-scope.ts";
import { prepareHnsw } from "./hnsw.ts";

/** Indexes the vectors that came, and tells the planner how large the tables now are. */
export async function afterLoad(scope: SqlScope, tables: readonly string[]): Promise<void> {
  const lengths = await query<{ length: number }>(
    scope,
    "select distinct length(vector) from memory_vectors where tenant = ?",
    [scope.tenant],
  );
  for (const { length } of lengths) await prepareHnsw(scope, length);
  await query(scope, `analyze ${["search_entries", "search_terms", ...tables].join(", ")}`);
}
