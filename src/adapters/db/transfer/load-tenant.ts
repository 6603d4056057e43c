import { HardwonError, messageOf } from "../../../core/errors.ts";
import type { Dump, DumpBatch, Loaded, LoadOptions } from "../../../core/ports/transfer.ts";
import { SqlStateRecords } from "../records/state.ts";
import { beginEpoch } from "../search/head.ts";
import { query } from "../search/statements.ts";
import { atomically, type SqlScope } from "../sql-scope.ts";
import { sqlStore } from "../sql-store.ts";
import { merge } from "./merge.ts";
import { movedTables } from "./moved-tables.ts";
import { Renaming } from "./renaming.ts";
import { RowLoader } from "./row-loader.ts";

/** A tenant with a row in none of these has no past that a restore could cover up. */
const SIGNS_OF_USE = ["audit_events", "memories", "runs", "lessons"];

export async function loadTenant(outer: SqlScope, dump: Dump, options: LoadOptions): Promise<Loaded> {
  try {
    return await atomically(outer, (scope) => load(scope, dump, options));
  } catch (error) {
    if (error instanceof HardwonError) throw error;
    throw new HardwonError(
      "invalid_input",
      `The dump doesn't fit a store: ${messageOf(error)}.`,
      "Nothing was changed. Export it again.",
      { cause: error },
    );
  }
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
  if (mode === "restored") await restore(scope, batches, loader);
  else await options.afterMerge(sqlStore(scope), await merge(scope, batches, loader), loader.added);

  await state.set(mark, true);
  await beginEpoch(scope);
  return { mode, added: loader.added, renamed: renaming.taken };
}

async function isInUse(scope: SqlScope): Promise<boolean> {
  for (const table of SIGNS_OF_USE) {
    const rows = await query(scope, `select 1 as found from ${table} where tenant = ? limit 1`, [
      scope.tenant,
    ]);
    if (rows.length > 0) return true;
  }
  return false;
}

async function* renamed(dump: Dump, renaming: Renaming): AsyncIterable<DumpBatch> {
  for await (const { table, rows } of dump.batches()) {
    yield { table, rows: rows.map((row) => renaming.apply(table, row)) };
  }
}

/** The dump's state takes the place of the tenant's, except that it can't loosen the policy. */
async function restore(scope: SqlScope, batches: AsyncIterable<DumpBatch>, loader: RowLoader): Promise<void> {
  const strict = ["policy", JSON.stringify("team")];
  await query(scope, "delete from state where tenant = ? and not (name = ? and value = ?)", [
    scope.tenant,
    ...strict,
  ]);
  for await (const batch of batches) await loader.load(batch);
}
