import { chmodSync, existsSync, realpathSync, renameSync, statSync } from "node:fs";

// SQLite keeps two files beside a store: its write-ahead log, and the index of that log.
const LOG = "-wal";
const COMPANIONS = [LOG, "-shm"];
const OWNER_WRITES = 0o200;

/** The bytes in a store's own file and in its log. The log is looked at first, since it empties into the store. */
export function sizesOf(path: string): { store: number; log: number } {
  const log = statSync(realpathSync(path) + LOG, { throwIfNoEntry: false })?.size ?? 0;
  return { store: statSync(path).size, log };
}

/** Reading a read-only store leaves read-only companions, which would go on refusing writes once the store allows them. */
export function unlockCompanions(path: string): void {
  const [store, { mode }] = [realpathSync(path), statSync(path)];
  if (!(mode & OWNER_WRITES)) return;
  for (const suffix of COMPANIONS) {
    const companion = statSync(store + suffix, { throwIfNoEntry: false });
    if (companion && !(companion.mode & OWNER_WRITES)) chmodSync(store + suffix, mode);
  }
}

/** Renames whichever of a store's files there are. A log that stayed behind would be read into the next store. */
export function moveStore(from: string, to: string): void {
  for (const suffix of [...COMPANIONS, ""]) {
    if (existsSync(from + suffix)) renameSync(from + suffix, to + suffix);
  }
}
