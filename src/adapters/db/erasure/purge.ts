import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../../core/clock.ts";
import { codeOf } from "../../../core/errors.ts";
import type { Purge } from "../../../core/ports/erasure-records.ts";
import { query } from "../search/statements.ts";
import type { SqlScope } from "../sql-scope.ts";
import { isBusy } from "../sqlite/sqlite-errors.ts";

/** Writers wait while the file is rebuilt, so a larger one is rebuilt only on request. */
const LARGEST_REBUILT = 256 * 2 ** 20;
const READER_PATIENCE = 2 * SECOND;
const PAUSE = 20;

/**
 * `secure_delete` zeroes a deleted row, but not the copies that SQLite left in the unused parts of pages when
 * it moved that row earlier, nor the old pages in the log. So the file is rebuilt and the log is emptied.
 */
export async function purge(scope: SqlScope, force: boolean): Promise<Purge> {
  if (scope.dialect !== "sqlite") return "server";
  if (scope.db.isTransaction) return "in_use";
  const rebuild = force || (await sizeOf(scope)) <= LARGEST_REBUILT;
  try {
    if (rebuild) await query(scope, "vacuum");
    if (!(await emptyLog(scope))) return "in_use";
    return rebuild ? "rewritten" : "too_large";
  } catch (error) {
    // The erasure is committed by now, and an error would say that it wasn't.
    if (codeOf(error) !== "unavailable") throw error;
    return isBusy((error as Error).cause) ? "in_use" : "no_room";
  }
}

async function sizeOf(scope: SqlScope): Promise<number> {
  const statement = "select page_count * page_size as bytes from pragma_page_count, pragma_page_size";
  const [size] = await query<{ bytes: number }>(scope, statement);
  return size?.bytes ?? 0;
}

async function emptyLog(scope: SqlScope): Promise<boolean> {
  const deadline = performance.now() + READER_PATIENCE;
  while (performance.now() < deadline) {
    const [checkpoint] = await query<{ busy: number }>(scope, "pragma wal_checkpoint(truncate)");
    if (checkpoint?.busy === 0) return true;
    await sleep(PAUSE);
  }
  return false;
}
