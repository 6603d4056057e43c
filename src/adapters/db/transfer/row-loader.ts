import type { DumpBatch, DumpRow, Loaded, LoadOptions } from "../../../core/ports/transfer.ts";
import { SqlMemoryRecords } from "../records/memories.ts";
import { SqlSearchRecords } from "../records/search.ts";
import { withRows } from "../search/statements.ts";
import type { SqlScope } from "../sql-scope.ts";
import type { MovedTable } from "./moved-tables.ts";
import { Renumbering } from "./renumbering.ts";

/** Writes a dump's rows into a tenant. A row that the tenant has already is left as it is. */
export class RowLoader {
  readonly added: Loaded["added"] = {};
  private readonly scope: SqlScope;
  private readonly tables: MovedTable[];
  private readonly analyse: LoadOptions["analyse"];
  private readonly renumbering = new Renumbering();

  constructor(scope: SqlScope, tables: MovedTable[], analyse: LoadOptions["analyse"]) {
    this.scope = scope;
    this.tables = tables;
    this.analyse = analyse;
  }

  async load({ table, rows }: DumpBatch): Promise<void> {
    const renumbered = rows.map((row) => this.renumbering.apply(table, row));
    if (table === "memories") await this.loadMemories(renumbered);
    else await this.insert(table, renumbered);
  }

  private async loadMemories(rows: DumpRow[]): Promise<void> {
    const memories = new SqlMemoryRecords(this.scope);
    const ids = rows.map(({ id }) => String(id));
    const known = new Set((await memories.get(ids)).map(({ id }) => id));
    await this.insert(
      "memories",
      rows.filter(({ id }) => !known.has(String(id))),
    );

    const stored = await memories.get(ids);
    if (stored.length < rows.length) throw new Error("another tenant has the id of one of its memories");
    for (const [index, { sequence }] of stored.entries())
      this.renumbering.add(Number(rows[index]?.sequence), sequence);

    const search = new SqlSearchRecords(this.scope);
    const fresh = stored.filter(({ id }) => !known.has(id));
    await search.add(fresh.map((memory) => ({ memory, analysis: this.analyse(memory) })));
    const hidden = stored.filter(({ id }, index) => !known.has(id) && rows[index]?.searchable === 0);
    if (hidden.length > 0) await search.remove(hidden.map(({ sequence }) => sequence));
  }

  private async insert(name: string, rows: DumpRow[]): Promise<void> {
    const table = this.tables.find((known) => known.name === name);
    if (!table) throw new Error(`a store has no table ${name}`);
    // Only the database's own names reach the statement. A dump from an older format may lack a column.
    const columns = table.columns.filter((column) => column !== table.serial && column in (rows[0] ?? {}));
    const inserted = await withRows(
      this.scope,
      rows.map((row) => [this.scope.tenant, ...columns.map((column) => row[column])]),
      (values) => `insert into ${table.name} (tenant, ${columns.join(", ")}) ${values}
        on conflict do nothing returning tenant`,
    );
    if (inserted.length > 0) this.added[name] = (this.added[name] ?? 0) + inserted.length;
  }
}
