import { Worker } from "node:worker_threads";
import type { LockFile } from "../../../adapters/files/lock-file.ts";
import { MINUTE, SECOND } from "../../../core/clock.ts";

/** Work that hangs loses its lock after this long. */
const LONGEST_HOLD = 15 * MINUTE;

const HEARTBEAT = `
  const { utimes } = require("node:fs");
  const { workerData: path } = require("node:worker_threads");
  const timer = setInterval(() => utimes(path, new Date(), new Date(), () => {}), ${SECOND});
  setTimeout(() => clearInterval(timer), ${LONGEST_HOLD});
`;

/** Runs `work` under a lock that is taken, and releases it. A thread renews it, since SQLite blocks this one's timers. */
export async function whileRenewing<T>(lock: LockFile, work: () => Promise<T>): Promise<T> {
  const heartbeat = new Worker(HEARTBEAT, { eval: true, workerData: lock.path, execArgv: [] });
  try {
    return await work();
  } finally {
    await heartbeat.terminate();
    lock.release();
  }
}
