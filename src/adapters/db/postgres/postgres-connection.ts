import type { CompiledQuery, DatabaseConnection, QueryResult } from "kysely";
import pg from "pg";
import { codeOf, type ErrorCode, HardwonError, messageOf } from "../../../core/errors.ts";

/** The session is ending, or its server has become a standby and a new connection may find the primary. */
const ENDS_SESSION = /^(08|57P|25P03|25006)/;

/** A connection on loan from the pool. One that has failed is never lent again. */
export class PostgresConnection implements DatabaseConnection {
  private readonly client: pg.PoolClient;
  private readonly shown: string;
  private broken = false;

  /** Without a listener, a connection that is lost between two statements would end the process. */
  private readonly onError = (): void => {
    this.broken = true;
  };

  constructor(client: pg.PoolClient, shown: string) {
    this.client = client.on("error", this.onError);
    this.shown = shown;
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const { rows, rowCount } = await this.run(sql, parameters.map(toParameter));
    return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
  }

  async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    yield await this.executeQuery<Row>(query);
  }

  async run(text: string, values: unknown[] = []): Promise<pg.QueryResult> {
    try {
      return await this.client.query(text, values);
    } catch (error) {
      if (!isFromServer(error) || ENDS_SESSION.test(codeOf(error) ?? "")) this.broken = true;
      throw explainPostgresError(error, this.shown);
    }
  }

  async commit(): Promise<void> {
    // After a failed statement the server answers a commit by rolling back, and calls that a success.
    const { command } = await this.run("commit");
    if (command !== "COMMIT")
      throw new Error("The transaction was rolled back, because a statement in it failed.");
  }

  /** Never throws, which would hide the error that is being rolled back for. Closing a connection rolls back too. */
  async rollBack(): Promise<void> {
    if (!this.broken) await this.run("rollback").catch(this.onError);
  }

  release(): void {
    if (!this.broken) this.client.off("error", this.onError);
    this.client.release(this.broken);
  }
}

// PostgreSQL's text can't hold NUL. It is stored as U+0001 twice, and U+0001 itself with U+0002 after it,
// which keeps every text distinct and in its order.
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: see above
const TO_ESCAPE = /[\x00\x01]/g;
const ESCAPED = /\x01[\x01\x02]/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: see above

function toParameter(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(toParameter);
  if (typeof value !== "string") return value;
  return value.replace(TO_ESCAPE, (found) => (found === "\x00" ? "\x01\x01" : "\x01\x02"));
}

function readText(stored: string): string {
  return stored.replace(ESCAPED, (found) => (found === "\x01\x01" ? "\x00" : "\x01"));
}

/** Reads values as SQLite's driver would. The parsers that pg shares with the rest of the process are left alone. */
export function valueParsers(): pg.CustomTypesConfig {
  const parsers = new pg.TypeOverrides();
  parsers.setTypeParser(pg.types.builtins.INT8, Number);
  parsers.setTypeParser(pg.types.builtins.NUMERIC, Number);
  parsers.setTypeParser(pg.types.builtins.TEXT, readText);
  return parsers;
}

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
function isFromServer(error: unknown): boolean {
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
