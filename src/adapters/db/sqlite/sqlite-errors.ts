import { codeOf, HardwonError, messageOf } from "../../../core/errors.ts";

export function isBusy(error: unknown): boolean {
  return /^SQLITE_(BUSY|PROTOCOL)/.test(codeOf(error) ?? "");
}

export function corruptStore(path: string, cause: string): HardwonError {
  return new HardwonError(
    "store_corrupt",
    `The store at ${path} is damaged or is not a Hardwon store: ${cause}.`,
    "It was left untouched. Restore a backup, or choose another file with --db or HARDWON_DB.",
  );
}

type Fault = [code: RegExp, cause: string, hint: string];

const UNAVAILABLE: Fault[] = [
  [/^SQLITE_(BUSY|PROTOCOL)/, "is locked by another process", "Try again when that process has finished."],
  [
    /^(SQLITE_FULL|SQLITE_IOERR_SHMSIZE|ENOSPC|EDQUOT)/,
    "can't grow, because the disk is full",
    "Free some space and try again.",
  ],
  [
    /^(SQLITE_(READONLY|CANTOPEN|PERM)|EACCES|EPERM|EROFS|ENOTDIR|EISDIR|EEXIST|ENOENT|ENAMETOOLONG)/,
    "can't be opened for writing",
    "Check that the path names a file in a folder that you may write to, or choose another with --db.",
  ],
  [/^SQLITE_IOERR/, "can't be read or written", "Check the disk and its free space, then try again."],
];

/** Turns a fault of the file or the disk into an error that says what to do. Any other is returned as it is. */
export function explainSqliteError(error: unknown, path: string): unknown {
  const code = codeOf(error) ?? "";
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return corruptStore(path, messageOf(error));
  const [, cause, hint] = faultOf(code) ?? [];
  if (!hint) return error;
  return new HardwonError("unavailable", `The store at ${path} ${cause} (${code}).`, hint, { cause: error });
}

/** Blames a fault of the disk on the copy that was being written. Locks and damage are the store's, and pass through. */
export function explainCopyError(error: unknown, copy: string): unknown {
  const code = codeOf(error) ?? "";
  const [, cause] = faultOf(code) ?? [];
  if (!cause || isBusy(error)) return error;
  const hint = "Nothing was changed. Check the permissions and the free space of its folder.";
  return new HardwonError("unavailable", `The copy at ${copy} ${cause} (${code}).`, hint, { cause: error });
}

function faultOf(code: string): Fault | undefined {
  return UNAVAILABLE.find(([pattern]) => pattern.test(code));
}
