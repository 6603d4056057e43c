import type { Owner } from "../../core/records/owner.ts";
import { dropCollections } from "./search/collections.ts";
import { beginEpoch } from "./search/head.ts";
import { keywordsOf, shelfToken } from "./search/keyword-index.ts";
import type { SqlScope } from "./sql-scope.ts";
import { query } from "./statements.ts";
import { movedTables } from "./transfer/dump-tenant.ts";

const PAGE = 10_000;

/**
 * Gives every row of one project to another and deletes the first, in the caller's transaction. The schema says
 * which tables have a project, so a new one needs no word here. Returns how many rows of each table moved.
 */
export async function moveProject(
  scope: SqlScope,
  from: string,
  into: string,
): Promise<Record<string, number>> {
  const { tenant } = scope;
  await reindex(scope, from, into);
  await query(scope, "update facts set shelf = replace(shelf, ?, ?) where tenant = ? and project_id = ?", [
    from,
    into,
    tenant,
    from,
  ]);

  const moved: Record<string, number> = {};
  for (const { name, columns } of await movedTables(scope)) {
    if (!columns.includes("project_id")) continue;
    await dropTwins(scope, name, from, into);
    const statement = `update ${name} set project_id = ? where tenant = ? and project_id = ? returning 1 as moved`;
    moved[name] = (await query(scope, statement, [into, tenant, from])).length;
  }
  await query(scope, "delete from projects where tenant = ? and id = ?", [tenant, from]);
  // The marks of how far the two were read would hide the older records that have just arrived.
  await query(scope, "delete from state where tenant = ? and (name like ? or name like ?)", [
    tenant,
    `%${from}%`,
    `%read:%${into}%`,
  ]);
  return moved;
}

type IndexEntry = Omit<Owner, "session_id"> & { sequence: number };

/** The keyword index files each term under its memory's owner. */
async function reindex(scope: SqlScope, from: string, into: string): Promise<void> {
  const keywords = keywordsOf(scope);
  for (let after = 0; ; ) {
    const page = await query<IndexEntry>(
      scope,
      `select sequence, user_id, agent_id from memories join search_entries using (sequence)
       where memories.tenant = ? and project_id = ? and sequence > ? order by sequence limit ${PAGE}`,
      [scope.tenant, from, after],
    );
    if (page.length === 0) break;
    const shelves = page.map(
      (entry) => [Number(entry.sequence), shelfToken(scope.tenant, { ...entry, project_id: into })] as const,
    );
    await keywords.reshelve(scope, new Map(shelves));
    after = Number(page.at(-1)?.sequence);
  }
  await beginEpoch(scope);
  dropCollections(scope);
}

/** The columns of each unique index of a table, separated by commas. */
const UNIQUE_KEYS = {
  sqlite: `select group_concat(info.name) as columns
    from pragma_index_list(?) as list, pragma_index_info(list.name) as info where list."unique" group by list.name`,
  postgres: `select string_agg(attname, ',') as columns
    from pg_index join pg_attribute on attrelid = indrelid and attnum = any(indkey)
    where indrelid = cast(? as regclass) and indisunique group by indexrelid`,
};

/** Where a table holds one row of a kind for each project, such as an alias, the project that stays keeps its own. */
async function dropTwins(scope: SqlScope, table: string, from: string, into: string): Promise<void> {
  for (const { columns } of await query<{ columns: string }>(scope, UNIQUE_KEYS[scope.dialect], [table])) {
    const key = columns.split(",");
    if (!key.includes("project_id")) continue;
    const same = key
      .filter((column) => column !== "project_id")
      .map((column) => ` and kept.${column} = ${table}.${column}`);
    await query(
      scope,
      `delete from ${table} where tenant = ? and project_id = ?
       and exists (select 1 from ${table} kept where kept.project_id = ?${same.join("")})`,
      [scope.tenant, from, into],
    );
  }
}
