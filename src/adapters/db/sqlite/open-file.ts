import {
  chmodSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  realpathSync,
  renameSync,
  statSync,
} from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import type BetterSqlite3 from "better-sqlite3";
import { codeOf, HardwonError } from "../../../core/errors.ts";
import { corruptStore, explainSqliteError } from "./sqlite-errors.ts";

const IN_MEMORY = ":memory:";

/** Opens the file, first creating it and its folder for the owner alone. It reads and writes nothing yet. */
export function openFile(path: string): BetterSqlite3.Database {
  try {
    if (path !== IN_MEMORY && !createPrivately(path)) {
      refuseWhatLooksNew(path);
      unlockCompanions(path);
    }
    const load = createRequire(import.meta.url);
    const driver = load.resolve("better-sqlite3");
    const Sqlite: typeof BetterSqlite3 = load(driver);
    // The driver's own search for its native module takes a good part of a hook's time.
    const usual = join(dirname(driver), "..", "build", "Release", "better_sqlite3.node");
    return new Sqlite(path, { timeout: 0, nativeBinding: existsSync(usual) ? usual : undefined });
  } catch (error) {
    throw isMissingDriver(error) ? missingDriver(error) : explainSqliteError(error, path);
  }
}

/** False if it was there already. */
function createPrivately(path: string): boolean {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    // Never open a file that exists: closing it would drop the locks that this process holds on it.
    closeSync(openSync(path, "wx", 0o600));
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

/** SQLite takes a file of under two bytes for a new database: it would overwrite it, and delete its log. */
function refuseWhatLooksNew(path: string): void {
  const { store, log } = sizesOf(path);
  if (store === 1) throw corruptStore(path, "it is one byte long");
  if (store === 0 && log > 0) throw corruptStore(path, "it is empty, and its write-ahead log is not");
}

/** The loader of the native module marks its error with the paths that it tried, and with no code. */
function isMissingDriver(error: unknown): boolean {
  const code = codeOf(error);
  return code === "ERR_DLOPEN_FAILED" || code === "MODULE_NOT_FOUND" || Object.hasOwn(Object(error), "tries");
}

function missingDriver(cause: unknown): HardwonError {
  return new HardwonError(
    "unavailable",
    `The SQLite driver is not built for this Node (${process.version}).`,
    "Where Hardwon is installed, run `npm rebuild better-sqlite3` (from npm 12, after `npm install-scripts approve better-sqlite3`).",
    { cause },
  );
}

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
function unlockCompanions(path: string): void {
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

/** What follows a store's name in that of a copy: what a restore replaced, a backup with no name, or what was upgraded. */
const COPIES = {
  replaced: /^\.\d{8}T\d{9}Z\.replaced$/,
  backup: /^\.\d{8}T\d{9}Z\.backup$/,
  upgraded: /^\.format-\d+\.backup$/,
};

export function copyBeside(store: string, kind: "replaced" | "backup", at: Date): string {
  return `${store}.${at.toISOString().replace(/[-:.]/g, "")}.${kind}`;
}

export function copiesBeside(store: string, kind: keyof typeof COPIES): string[] {
  const own = basename(store);
  return readdirSync(dirname(store))
    .filter((name) => name.startsWith(own) && COPIES[kind].test(name.slice(own.length)))
    .map((name) => join(dirname(store), name));
}
