import { codeOf, type ErrorCode, HardwonError, messageOf } from "../../../core/errors.ts";

const RETRY = "Try again. A write that has an idempotency_key is safe to repeat.";

/** A fault that may pass by itself: the server is starting, restarting, overloaded or out of reach. */
export class DatabaseAway extends HardwonError {}

/**
 * By the error's code and then its message, first match first. PgBouncer gives all of its refusals one SQLSTATE,
 * and the driver gives some none.
 */
const KNOWN: [fault: RegExp, code: ErrorCode, cause: string, hint: string][] = [
  [
    /^08P01 unsupported startup parameter/,
    "invalid_input",
    "is behind a pooler, such as PgBouncer, that refuses `options`",
    "Take ?options= out of the URL and unset PGOPTIONS. To choose a schema, run `alter role USER set search_path = SCHEMA, public`.",
  ],
  [/^ The server does not support SSL/, "unavailable", "offers no TLS", "Turn it on, or use sslmode=prefer."],
  [
    /^\w*(?:CERT|UNABLE_TO_VERIFY)\w* /,
    "unavailable",
    "has a certificate that can't be verified",
    "Name its authority with &sslrootcert=ca.pem, and use the host name that is in the certificate.",
  ],
  [
    /^(?:ENOENT .* open '| .*requires specifying a CA)/,
    "invalid_input",
    "needs a TLS file",
    "Check sslrootcert, sslcert and sslkey.",
  ],
  [
    /^(?:28|08P01 .*(?:authentication failed|no such user|SSL required)| SASL: )/,
    "unavailable",
    "refused the user or the password",
    "Check the URL and its sslmode, or PGUSER and PGPASSWORD.",
  ],
  [
    /^(?:3D000|08P01 no such database)/,
    "unavailable",
    "does not exist",
    "Create it with `createdb`. Hardwon makes its own tables.",
  ],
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
  const detail = messageOf(error);
  const known = KNOWN.find(([fault]) => fault.test(`${state} ${detail}`));
  if (known) {
    const [, code, cause, hint] = known;
    const Failure = hint === RETRY ? DatabaseAway : HardwonError;
    return new Failure(code, `The PostgreSQL database ${shown} ${cause} (${detail}).`, hint);
  }
  if (isFromServer(error)) return error;
  return new DatabaseAway(
    "unavailable",
    `The PostgreSQL database ${shown} can't be reached (${detail || state}).`,
    `Check the URL and that the server is running. ${RETRY}`,
  );
}

/** Whether the server turned a connection down for using TLS, or for not using it. */
export function isAboutTls(error: unknown): boolean {
  return /\b(?:SSL|TLS|encryption|insecure)\b/i.test(messageOf(error));
}
