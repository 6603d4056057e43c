import type BetterSqlite3 from "better-sqlite3";
import { FORMAT_VERSION } from "../migrations/index.ts";
import { openFile } from "../sqlite/open-file.ts";
import { explainSqliteError } from "../sqlite/sqlite-errors.ts";
import { LeanStore } from "./lean-store.ts";

const READ_PATIENCE_MS = 250;
const WRITE_PATIENCE_MS = 1000;

/** Opens an existing store for reading. Undefined for a file in any format but today's, which is the full path's job. */
export function openLean(path: string, tenant: string): LeanStore | undefined {
  return withFile(path, (file) => {
    file.exec(`pragma query_only = on; pragma busy_timeout = ${READ_PATIENCE_MS}`);
    if (file.pragma("user_version", { simple: true }) === FORMAT_VERSION) return new LeanStore(file, tenant);
    file.close();
    return undefined;
  });
}

/** Throws if the store can't take a write just now. The full path would wait a minute to find that out. */
export function probeWriting(path: string): void {
  withFile(path, (file) => {
    file.exec(`pragma busy_timeout = ${WRITE_PATIENCE_MS}; begin immediate; rollback`);
    file.close();
  });
}

function withFile<T>(path: string, use: (file: BetterSqlite3.Database) => T): T {
  const file = openFile(path);
  try {
    return use(file);
  } catch (error) {
    file.close();
    throw explainSqliteError(error, path);
  }
}
