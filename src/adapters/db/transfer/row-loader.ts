import type { DumpBatch, DumpRow, Loaded, LoadOptions } from "../../../core/ports/transfer.ts";
import { keyed } from "../erasure/keyed.ts";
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
  /** The database numbers rows upwards, so the memories from this one on are the new ones. */
  private firstNew = Number.POSITIVE_INFINITY;

  constructor(scope: SqlScope, tables: MovedTable[], analyse: LoadOptions["analyse"]) {
    this.scope = scope;
    this.tables = tables;
    this.analyse = analyse;
  }

  async load({ table, rows }: DumpBatch): Promise<void> {
    const renumbered = rows.map((row) => this.renumbering.apply(table, row));
    if (table === "memories") await this.loadMemories(renumbered);
    else if (table === "search_entries") await this.index(renumbered);
    else await this.insert(table, renumbered);
  }

  private async loadMemories(rows: DumpRow[]): Promise<void> {
    const inserted = await this.insert("memories", rows);
    this.firstNew = Math.min(this.firstNew, ...inserted.map(({ serial }) => serial));
    const ids = rows.map(({ id }) => String(id));
    const stored = await keyed<DumpRow>(this.scope, "select id, sequence from memories", "id", ids);
    const sequences = new Map(stored.map(({ id, sequence }) => [id, sequence]));
    for (const { id = null, sequence } of rows) {
      if (!sequences.has(id)) throw new Error(`another tenant has the id ${id}`);
      this.renumbering.add(Number(sequence), Number(sequences.get(id)));
    }
  }

  private async index(rows: DumpRow[]): Promise<void> {
    const fresh = rows
      .map(({ sequence }) => Number(sequence))
      .filter((sequence) => sequence >= this.firstNew);
    const memories = await new SqlMemoryRecords(this.scope).at(fresh);
    const entries = memories.map((memory) => ({ memory, analysis: this.analyse(memory) }));
    await new SqlSearchRecords(this.scope).add(entries);
  }

  private async insert(name: string, rows: DumpRow[]): Promise<{ serial: number }[]> {
    const table = this.tables.find((known) => known.name === name);
    if (!table) throw new Error(`a store has no table ${name}`);
    // Only the database's own names reach the statement. A dump from an older format may lack a column.
    const columns = table.columns.filter((column) => column !== table.serial && column in (rows[0] ?? {}));
    const inserted = await withRows<{ serial: number }>(
      this.scope,
      rows.map((row) => [this.scope.tenant, ...columns.map((column) => row[column])]),
      (values) => `insert into ${table.name} (tenant, ${columns.join(", ")}) ${values}
        on conflict do nothing returning ${table.serial ?? 0} as serial`,
    );
    if (inserted.length > 0) this.added[name] = (this.added[name] ?? 0) + inserted.length;
    return inserted;
  }
}
