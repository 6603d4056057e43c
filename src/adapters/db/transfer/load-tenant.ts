import { HardwonError, messageOf } from "../../../core/errors.ts";
import type { Dump, DumpBatch, Loaded, LoadOptions } from "../../../core/ports/transfer.ts";
import { afterLoad } from "../postgres/after-load.ts";
import { SqlStateRecords } from "../records/state.ts";
import { beginEpoch } from "../search/head.ts";
import { atomically, type SqlScope } from "../sql-scope.ts";
import { sqlStore } from "../sql-store.ts";
import { merge } from "./merge.ts";
import { movedTables } from "./moved-tables.ts";
import { Renaming } from "./renaming.ts";
import { isInUse, restore } from "./restore.ts";
import { RowLoader } from "./row-loader.ts";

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
  if (mode === "restored") await restore(scope, batches, loader);
  else await options.afterMerge(sqlStore(scope), await merge(scope, batches, loader), loader.added);

  await state.set(mark, true);
  await beginEpoch(scope);
  return { mode, added: loader.added, renamed: renaming.taken };
}

async function* renamed(dump: Dump, renaming: Renaming): AsyncIterable<DumpBatch> {
  for await (const { table, rows } of dump.batches()) {
    yield { table, rows: rows.map((row) => renaming.apply(table, row)) };
  }
}
