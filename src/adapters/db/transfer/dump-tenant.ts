import type { DumpBatch, DumpRow } from "../../../core/ports/store.ts";
import { query } from "../search/statements.ts";
import type { SqlScope } from "../sql-scope.ts";
import { type MovedTable, movedTables } from "./moved-tables.ts";

const PAGE = 250;

/** Both give one snapshot and hold up no writer. */
const BEGIN = { sqlite: "begin deferred", postgres: "begin isolation level repeatable read read only" };

/** A summary leaves the search index when a newer one takes its place. */
const IS_INDEXED =
  "(select count(*) from search_entries where search_entries.sequence = memories.sequence) as searchable";

export function dumpTenant(outer: SqlScope, write: (batch: DumpBatch) => Promise<void>): Promise<void> {
  return outer.db.connection().execute(async (db) => {
    const scope = { ...outer, db };
    const pagesOf = scope.dialect === "sqlite" ? pagesByRowid : pagesByCursor;
    await query(scope, BEGIN[scope.dialect]);
    try {
      for (const table of await movedTables(scope)) {
        const columns = table.name === "memories" ? [...table.columns, IS_INDEXED] : table.columns;
        for await (const rows of pagesOf(scope, { ...table, columns }))
          await write({ table: table.name, rows });
      }
    } finally {
      await query(scope, "rollback");
    }
  });
}

async function* pagesByRowid(scope: SqlScope, { name, columns }: MovedTable): AsyncIterable<DumpRow[]> {
  const statement = `select rowid as _rowid, ${columns.join(", ")} from ${name} not indexed
    where tenant = ? and rowid > ? order by rowid limit ${PAGE}`;
  for (let after: unknown = 0; ; ) {
    const page = await query<DumpRow>(scope, statement, [scope.tenant, after]);
    if (page.length === 0) return;
    after = page.at(-1)?._rowid;
    yield page.map(({ _rowid, ...row }) => row);
  }
}

async function* pagesByCursor(
  scope: SqlScope,
  { name, columns, serial }: MovedTable,
): AsyncIterable<DumpRow[]> {
  const order = serial ?? (columns.includes("sequence") ? "sequence" : undefined);
  await query(
    scope,
    `declare dumped no scroll cursor for
     select ${columns.join(", ")} from ${name} where tenant = ? ${order ? `order by ${order}` : ""}`,
    [scope.tenant],
  );
  for (;;) {
    const page = await query<DumpRow>(scope, `fetch ${PAGE} from dumped`);
    if (page.length === 0) break;
    yield page;
  }
  await query(scope, "close dumped");
}
