import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../../core/clock.ts";
import { explainSqliteError, isBusy } from "./sqlite-errors.ts";

const LOCK_PATIENCE = 60 * SECOND;
const LONGEST_PAUSE = 25;

/**
 * Repeats `work` while the store at `path` is locked, without blocking the event loop. SQLite's own busy timeout
 * would block it, which starves another connection of this process that holds the lock; nor does that timeout
 * cover the switch to WAL.
 */
export async function patiently<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const deadline = performance.now() + LOCK_PATIENCE;
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline) throw explainSqliteError(error, path);
      await sleep(Math.random() * Math.min(attempt, LONGEST_PAUSE));
    }
  }
}
