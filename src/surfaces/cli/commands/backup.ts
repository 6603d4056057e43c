import { resolve } from "node:path";
import { backUp, restoreBackup } from "../../../adapters/db/sqlite/backups.ts";
import { copyBeside } from "../../../adapters/db/sqlite/open-file.ts";
import { HardwonError } from "../../../core/errors.ts";
import { requireLocal } from "../../../sdk/destination.ts";
import type { GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import { requirePerson } from "../terminal.ts";

interface BackupOptions extends GlobalOptions {
  restore?: string;
}

export async function runBackup(file: string | undefined, options: BackupOptions): Promise<void> {
  const { db: store } = requireLocal(options, {
    needs: "file",
    message: "backup copies a SQLite file, and this store is none.",
    hint: "For a server, use pg_dump or `hardwon export`.",
  });
  if (options.restore === undefined) {
    const path = resolve(file ?? copyBeside(store, "backup", new Date()));
    await backUp(store, path);
    return printResult(
      { path },
      () => `Backed up to ${path}. To put it back: hardwon backup --restore <file>`,
      options,
    );
  }
  if (file !== undefined) {
    const message = `--restore replaces ${store}, and has no use for ${file}.`;
    throw new HardwonError("invalid_input", message, "To restore into another file, name it with --db.");
  }
  requirePerson("Restoring a backup", options);
  const { kept } = await restoreBackup(options.restore, {
    store,
    aside: copyBeside(store, "replaced", new Date()),
  });
  printResult(
    { store, kept },
    () => `Restored ${store}.${kept ? ` What it held is now in ${kept}.` : ""}`,
    options,
  );
}
