import { codeOf, type ErrorCode, HardwonError, messageOf } from "../../../core/errors.ts";

const RETRY = "Try again. A write that has an idempotency_key is safe to repeat.";

/** By SQLSTATE. */
const KNOWN: [state: RegExp, code: ErrorCode, cause: string, hint: string][] = [
  [/^28/, "unavailable", "refused the user or the password", "Check the URL, or PGUSER and PGPASSWORD."],
  [/^3D000/, "unavailable", "does not exist", "Create it with `createdb`. Hardwon makes its own tables."],
  [
    /^(42501|3F000)/,
    "unavailable",
    "does not give this user enough rights",
    "The user must be able to create tables, as the database's owner can.",
  ],
  [/^25006/, "unavailable", "is read-only", "Connect to the primary server."],
  [/^53100/, "unavailable", "can't grow, because the disk is full", "Free some space and try again."],
  [/^(08|25P03|40|53|55P03|57|58)/, "unavailable", "is not available", RETRY],
  [/^54000/, "too_large", "can't index a value this long", "Use shorter names and ids."],
  [
    /^42P07/,
    "store_corrupt",
    "holds another program's tables",
    "It was left untouched. Give Hardwon a database or a schema of its own.",
  ],
  [/^XX00[12]/, "store_corrupt", "is damaged", "Restore a backup."],
];

/** Whether the server answered with this error. Any other comes from the connection. */
export function isFromServer(error: unknown): boolean {
  return error instanceof Error && "severity" in error;
}

/** Turns a fault of the server or the network into an error that says what to do. Any other is returned as it is. */
export function explainPostgresError(error: unknown, shown: string): unknown {
  const state = codeOf(error) ?? "";
  if (!isFromServer(error)) {
    return new HardwonError(
      "unavailable",
      `The PostgreSQL database ${shown} can't be reached (${messageOf(error) || state}).`,
      `Check the URL and that the server is running. ${RETRY}`,
    );
  }
  const known = KNOWN.find(([pattern]) => pattern.test(state));
  if (!known) return error;
  const [, code, cause, hint] = known;
  return new HardwonError(code, `The PostgreSQL database ${shown} ${cause} (${messageOf(error)}).`, hint);
}
