import { cleanText } from "../../../core/clean-text.ts";
import { digest } from "../../../core/digest.ts";
import { HardwonError, messageOf } from "../../../core/errors.ts";
import type {
  Dump,
  DumpBatch,
  DumpRow,
  Loaded,
  LoadOptions,
  OfferedLesson,
} from "../../../core/ports/store.ts";
import { maskDeep, maskSecrets } from "../../../screening/index.ts";
import { afterLoad } from "../postgres/postgres-vectors.ts";
import { SqlAuditRecords } from "../records/audit.ts";
import { SqlMemoryRecords, storedText } from "../records/memories.ts";
import { SqlRunRecords } from "../records/runs.ts";
import { SqlSearchRecords } from "../records/search.ts";
import { SqlStateRecords } from "../records/state.ts";
import { beginEpoch } from "../search/head.ts";
import type { SqlScope } from "../sql-scope.ts";
import { sqlStore } from "../sql-store.ts";
import { among, keyed, query, withRows } from "../statements.ts";
import { atomically } from "../transactions.ts";
import { type MovedTable, movedTables } from "./dump-tenant.ts";

export async function loadTenant(outer: SqlScope, dump: Dump, options: LoadOptions): Promise<Loaded> {
  const loaded = await atomically(outer, (scope) => load(scope, dump, options)).catch((error: unknown) => {
    if (error instanceof HardwonError) throw error;
    throw new HardwonError(
      "invalid_input",
      `The dump doesn't fit a store: ${messageOf(error)}.`,
      "Nothing was changed. Export it again.",
      { cause: error },
    );
  });
  if (outer.dialect === "postgres") await afterLoad(outer, Object.keys(loaded.added));
  return loaded;
}

async function load(scope: SqlScope, dump: Dump, options: LoadOptions): Promise<Loaded> {
  const state = new SqlStateRecords(scope);
  // Without this mark, loading a dump again would bring back what was erased since the first time.
  const mark = `imported:${dump.digest}`;
  if (await state.get(mark)) return { mode: "repeated", added: {}, renamed: 0 };

  const mode = options.foreign || (await isInUse(scope)) ? "merged" : "restored";
  const renaming = await Renaming.plan(scope, dump);
  const batches = renamed(dump, renaming);
  const loader = new RowLoader(scope, await movedTables(scope), options.analyse);
  if (mode === "restored") {
    await restore(scope, batches, loader);
    await options.afterRestore(sqlStore(scope));
  } else await options.afterMerge(sqlStore(scope), await merge(scope, batches, loader), loader.added);

  await state.set(mark, true);
  await beginEpoch(scope);
  return { mode, added: loader.added, renamed: renaming.taken };
}

async function* renamed(dump: Dump, renaming: Renaming): AsyncIterable<DumpBatch> {
  for await (const { table, rows } of dump.batches()) {
    yield { table, rows: rows.map((row) => renaming.apply(table, row)) };
  }
}

/** What an administrator does to a new tenant before anyone uses it. */
const SETTING_UP = ["token_created", "token_revoked", "policy_set"];

/** Whether the tenant has a past that a restore would cover up. */
async function isInUse(scope: SqlScope): Promise<boolean> {
  for (const table of ["memories", "runs", "lessons"]) {
    const rows = await query(scope, `select 1 as found from ${table} where tenant = ? limit 1`, [
      scope.tenant,
    ]);
    if (rows.length > 0) return true;
  }
  const audit = new SqlAuditRecords(scope);
  const events = await audit.list({});
  return events.some(({ action }) => !SETTING_UP.includes(action)) || (await audit.firstBreak()) !== null;
}

/**
 * Makes an unused tenant the dumped one, except that its policy can't be loosened. The dump's audit chain
 * stays as it is, and the events of setting the tenant up are linked to its end.
 */
async function restore(scope: SqlScope, batches: AsyncIterable<DumpBatch>, loader: RowLoader): Promise<void> {
  const settingUp = await new SqlAuditRecords(scope).list({});
  await query(scope, "delete from audit_events where tenant = ?", [scope.tenant]);
  await query(scope, `delete from state where tenant = ? and not (name = 'policy' and value = '"team"')`, [
    scope.tenant,
  ]);
  // A dump has the marks before the memories, whose new numbers they need.
  const marks: DumpRow[] = [];
  for await (const { table, rows } of batches) {
    marks.push(...rows.filter((row) => isReadMark(table, row)));
    await loader.load({ table, rows: rows.filter((row) => !isReadMark(table, row)) });
  }
  await loader.load({ table: "state", rows: marks });
  for (const { actor, at, action, subject_id, payload } of settingUp) {
    await new SqlAuditRecords({ ...scope, actor }).append({ at, action, subject_id, payload: payload ?? {} });
  }
}

/** Their ids are unique in a database, and not only in a tenant. */
const SHARING_IDS = ["projects", "memories", "runs", "cases", "precedents"];
/** What people wrote, and what a hash vouches for. */
const VERBATIM = ["memories.text", "lessons.content", "datasets.cases", "audit_events"];
const ID = /(?<![a-z0-9])[a-z]{3,4}_[a-z0-9]+/g;

/** The ids in a dump that can't be used here, each with the one that takes its place. */
class Renaming {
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

const LAST_REVISION = "runs.revision";

/** What happened and what was said. Another store's decisions, outcomes and progress count for nothing here. */
const EVIDENCE = [
  ...["projects", "project_aliases", "memories", "memory_vectors", "derivations"],
  ...["runs", "run_events", "facts", "fact_links", "code_changes", "code_change_handles"],
  ...["summaries", "open_items"],
];

/** Adds a dump's evidence to a tenant that keeps its own history, and returns the lessons that it left out. */
async function merge(
  scope: SqlScope,
  batches: AsyncIterable<DumpBatch>,
  loader: RowLoader,
): Promise<OfferedLesson[]> {
  const lessons: OfferedLesson[] = [];
  for await (const { table, rows } of batches) {
    if (table === "lessons") lessons.push(...rows.map(toOffer));
    else if (EVIDENCE.includes(table)) await loader.load({ table, rows: await fitted(scope, table, rows) });
  }
  return lessons;
}

async function fitted(scope: SqlScope, table: string, rows: DumpRow[]): Promise<DumpRow[]> {
  switch (table) {
    case "memories":
      return rows.map(screened);
    case "runs":
      return asNewRuns(scope, rows);
    // The tenant's own projects keep the aliases that they have.
    case "project_aliases":
      return rows.map((row) => ({ ...row, claim: 0 }));
    // Lessons and their datasets are tied to their sources anew when they are proposed.
    case "derivations":
      return rows.filter(({ derived_id }) => String(derived_id).startsWith("mem_"));
    default:
      return rows;
  }
}

function screened(memory: DumpRow): DumpRow {
  const metadata = JSON.stringify(maskDeep(JSON.parse(String(memory.metadata))));
  return { ...memory, metadata, text: maskSecrets(cleanText(String(memory.text))) };
}

/** Each gets a revision that consolidation has yet to read, and a thread of its own if the tenant has that one. */
async function asNewRuns(scope: SqlScope, rows: DumpRow[]): Promise<DumpRow[]> {
  const [state, runs] = [new SqlStateRecords(scope), new SqlRunRecords(scope)];
  const ids = rows.map(({ id }) => String(id));
  const known = new Set((await keyed<DumpRow>(scope, "select id from runs", "id", ids)).map(({ id }) => id));
  let revision = (await state.get<number>(LAST_REVISION)) ?? 0;
  const fresh: DumpRow[] = [];
  for (const run of rows.filter(({ id }) => !known.has(id))) {
    const rival = await runs.byThread(String(run.session_id), String(run.thread));
    fresh.push({
      ...run,
      revision: ++revision,
      thread: rival ? `${run.thread} ${run.id}` : String(run.thread),
    });
  }
  if (fresh.length > 0) await state.set(LAST_REVISION, revision);
  return fresh;
}

function toOffer(row: DumpRow): OfferedLesson {
  return {
    id: String(row.id),
    key: String(row.lesson_key),
    project_id: row.project_id === null ? null : String(row.project_id),
    status: String(row.status),
    content: String(row.content),
    sources: String(row.sources),
  };
}

/** The memories' sequence numbers in a dump, and the ones that they have here. */
class Renumbering {
  private readonly dumped: number[] = [];
  private readonly loaded: number[] = [];

  /** Memories must come in the order of their dumped numbers. */
  add(dumped: number, loaded: number): void {
    this.dumped.push(dumped);
    this.loaded.push(loaded);
  }

  /** The new number of that memory, or if it was erased, of the last one before it. */
  upTo(dumped: unknown): number {
    let [low, high] = [0, this.dumped.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.dumped[middle] as number) <= Number(dumped)) low = middle + 1;
      else high = middle;
    }
    return this.loaded[low - 1] ?? 0;
  }

  /** `row` with every number that points at a memory, or says how far the memories were read, put right. */
  apply(table: string, row: DumpRow): DumpRow {
    if (table === "memory_vectors") return this.within(row, "sequence");
    if (table === "open_items") return this.within(row, "checked_through");
    if (table === "summaries") {
      const content = JSON.parse(String(row.content));
      const bookmark = this.within(content.bookmark, "sequence");
      return { ...row, content: JSON.stringify({ ...content, bookmark }) };
    }
    if (!isReadMark(table, row)) return row;
    return { ...row, value: JSON.stringify(this.upTo(JSON.parse(String(row.value)))) };
  }

  private within(record: DumpRow, field: string): DumpRow {
    return { ...record, [field]: this.upTo(record[field]) };
  }
}

/** Whether it holds the sequence number of the last memory that something has read. */
function isReadMark(table: string, row: DumpRow): boolean {
  return table === "state" && /^(?:facts|messages)_read:/.test(String(row.name));
}

/** Writes a dump's rows into a tenant. A row that the tenant has already is left as it is. */
class RowLoader {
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
      rows
        .filter(({ id }) => !known.has(String(id)))
        .map((row) => ({ ...row, text: storedText(this.scope, row) as DumpRow[string] })),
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
