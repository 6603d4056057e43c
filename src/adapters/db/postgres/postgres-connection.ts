import type { CompiledQuery, DatabaseConnection, QueryResult } from "kysely";
import pg from "pg";
import { codeOf } from "../../../core/errors.ts";
import { explainPostgresError, isFromServer } from "./postgres-errors.ts";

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
