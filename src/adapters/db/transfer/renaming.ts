import { digest } from "../../../core/digest.ts";
import type { Dump, DumpRow } from "../../../core/ports/transfer.ts";
import { among, query } from "../search/statements.ts";
import type { SqlScope } from "../sql-scope.ts";

/** Their ids are unique in a database, and not only in a tenant. */
const SHARING_IDS = ["projects", "memories", "runs", "cases"];
/** What people wrote, and what a hash vouches for. */
const VERBATIM = ["memories.text", "lessons.content", "datasets.cases", "audit_events"];
const ID = /(?<![a-z0-9])[a-z]{3,4}_[a-z0-9]+/g;

/** The ids in a dump that can't be used here, each with the one that takes its place. */
export class Renaming {
  /** How many were renamed because another tenant has them. */
  taken = 0;
  private readonly ids = new Map<string, string>();

  /** It reads the whole dump, because a record may mention one that comes after it. */
  static async plan(scope: SqlScope, dump: Dump): Promise<Renaming> {
    const renaming = new Renaming();
    for await (const { table, rows } of dump.batches()) {
      if (SHARING_IDS.includes(table)) await renaming.avoidOtherTenants(scope, table, rows);
      if (table === "projects") await renaming.joinNamesakes(scope, rows);
    }
    return renaming;
  }

  apply(table: string, row: DumpRow): DumpRow {
    if (this.ids.size === 0 || VERBATIM.includes(table)) return row;
    const renamed = Object.entries(row).map(([column, value]) =>
      typeof value === "string" && !VERBATIM.includes(`${table}.${column}`)
        ? [column, value.replace(ID, (id) => this.ids.get(id) ?? id)]
        : [column, value],
    );
    return Object.fromEntries(renamed);
  }

  /** A suffix keeps ids in their order, and is the same each time, so a later dump finds these records again. */
  private async avoidOtherTenants(scope: SqlScope, table: string, rows: DumpRow[]): Promise<void> {
    const [wanted, ids] = among(
      scope,
      "id",
      rows.map(({ id }) => String(id)),
    );
    const statement = `select id from ${table} where ${wanted} and tenant <> ?`;
    const suffix = digest(scope.tenant).slice(0, 8);
    for (const { id } of await query<{ id: string }>(scope, statement, [ids, scope.tenant])) {
      this.ids.set(id, id + suffix);
      this.taken++;
    }
  }

  /** Two stores give one project different ids. */
  private async joinNamesakes(scope: SqlScope, rows: DumpRow[]): Promise<void> {
    for (const { id, name } of rows) {
      const [own] = await query<{ id: string }>(
        scope,
        "select id from projects where tenant = ? and (id = ? or name = ?) order by id = ? desc, id limit 1",
        [scope.tenant, id, name, id],
      );
      if (own && own.id !== id) this.ids.set(String(id), own.id);
    }
  }
}
