import { createReadStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { inTemporaryFolder } from "../../../adapters/files/in-temporary-folder.ts";
import { ifCode } from "../../../adapters/files/paths.ts";
import { HardwonError } from "../../../core/errors.ts";
import { count } from "../../../core/wording.ts";
import { requireLocal } from "../../../sdk/destination.ts";
import type { OpenOptions } from "../../../sdk/options.ts";
import { exportStore, type Imported, importStore } from "../../../sdk/transfer.ts";
import { openOptions } from "../connect.ts";
import type { GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";

export interface MoveOptions extends GlobalOptions {
  project?: string;
  dryRun?: boolean;
  foreign?: boolean;
}

export async function exportWholeStore(path: string, options: MoveOptions): Promise<void> {
  const store = await storeOf(options);
  if (path !== "-") {
    const exported = { format: "store", ...(await exportStore(path, store)) };
    printResult(exported, ({ rows }) => `Wrote the whole store to ${path}: ${total(rows)}.`, options);
    return;
  }
  await inTemporaryFolder(async (folder) => {
    const dump = await exportStore(join(folder, "store.jsonl"), store);
    await pipeline(createReadStream(dump.path), process.stdout, { end: false }).catch(ifCode("EPIPE"));
  });
}

/** A dry run loads the dump into a store that is thrown away, which proves that it is whole. */
export async function importWholeStore(path: string, options: MoveOptions): Promise<void> {
  const { dryRun: dry_run = false, foreign } = options;
  const store = await storeOf(options);
  const imported = await inTemporaryFolder((folder) =>
    importStore(path, { ...store, foreign, ...(dry_run && { db: join(folder, "trial.db") }) }),
  );
  const render = (): string =>
    dry_run ? `Dry run: the dump is whole, and holds ${total(imported.added)}.` : describeMove(imported);
  printResult({ format: "store", dry_run, ...imported }, render, options);
}

function storeOf(options: MoveOptions): Promise<OpenOptions> {
  requireLocal(options, {
    needs: "database",
    message: "A whole store can't be moved through a server.",
    hint: "Give the server's database as --db, with --tenant. For lessons alone, use a lessons file.",
  });
  if (options.project !== undefined) {
    const hint = "Leave --project out. For one project's lessons, use a lessons file.";
    throw new HardwonError("invalid_input", "--project: a whole store holds every project.", hint);
  }
  return openOptions(options, {});
}

function describeMove({ mode, added, candidates, rejected }: Imported): string {
  if (mode === "repeated") return "The store has this dump already. Nothing was added.";
  if (mode === "restored") return `Restored the store: ${total(added)}.`;
  return `Merged ${total(added)}. ${count(candidates, "lesson waits", "lessons wait")} for review, and the security check rejected ${rejected}.`;
}

function total(rows: Record<string, number>): string {
  return count(
    Object.values(rows).reduce((sum, each) => sum + each, 0),
    "record",
  );
}
