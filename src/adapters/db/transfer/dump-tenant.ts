import { DummyDriver, Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from "kysely";
import type { DumpBatch, DumpRow } from "../../../core/ports/store.ts";
import { MIGRATIONS } from "../migrations/index.ts";
import { Schema } from "../migrations/schema.ts";
import type { SqlScope } from "../sql-scope.ts";
import { query } from "../statements.ts";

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

/** Access belongs to one server, and the keyword index is rebuilt. */
const LEFT_OUT = ["tokens", "chores", "search_entries", "search_terms"];

export interface MovedTable {
  name: string;
  /** All but `tenant`. */
  columns: string[];
  /** The column that the database numbers, across all its tenants. A load keeps its order and not its values. */
  serial: string | undefined;
}

/** Every table that the migrations create, so that a new one moves without a word here. Parents come first. */
export async function movedTables(scope: SqlScope): Promise<MovedTable[]> {
  const tables: MovedTable[] = [];
  for (const name of await createdTables()) {
    if (LEFT_OUT.includes(name)) continue;
    const columns = await query<{ name: string; serial: unknown }>(scope, COLUMNS[scope.dialect], [name]);
    const names = columns.map((column) => column.name).filter((column) => column !== "tenant");
    tables.push({
      name,
      columns: names,
      serial: columns.find((column) => column.serial)?.name,
    });
  }
  return tables;
}

const COLUMNS = {
  sqlite: `select info.name, info.pk and created.sql like '%autoincrement%' as serial
    from sqlite_schema as created, pragma_table_info(created.name) as info where created.name = ?`,
  postgres: `select attname as name, attidentity <> '' as serial from pg_attribute
    where attrelid = cast(? as regclass) and attnum > 0 and not attisdropped and attgenerated = '' order by attnum`,
};

/** A database may hold other programs' tables too, so the migrations are asked, on a driver that does nothing. */
async function createdTables(): Promise<string[]> {
  const dialect = {
    createDriver: () => new DummyDriver(),
    createAdapter: () => new SqliteAdapter(),
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (db: Kysely<unknown>) => new SqliteIntrospector(db),
  };
  const schema = new Schema(new Kysely({ dialect }), "sqlite");
  for (const migration of MIGRATIONS) await migration(schema);
  return schema.tables;
}
