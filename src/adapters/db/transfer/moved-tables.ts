import { DummyDriver, Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from "kysely";
import { MIGRATIONS } from "../migrations/index.ts";
import { Schema } from "../migrations/schema.ts";
import { query } from "../search/statements.ts";
import type { SqlScope } from "../sql-scope.ts";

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
