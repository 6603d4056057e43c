import { setTimeout as sleep } from "node:timers/promises";
import type BetterSqlite3 from "better-sqlite3";
import {
  type CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from "kysely";
import { SECOND } from "../../../core/clock.ts";
import { unpackText, unpackTexts } from "./packed-text.ts";
import { explainSqliteError, isBusy } from "./sqlite-errors.ts";

const STATEMENTS_KEPT = 500;

type Statement = Pick<CompiledQuery, "sql" | "parameters">;

/** Keeps statements prepared, and waits for locks. */
export class SqliteConnection implements DatabaseConnection {
  readonly file: BetterSqlite3.Database;
  private readonly statements = new Map<string, BetterSqlite3.Statement>();

  constructor(file: BetterSqlite3.Database) {
    this.file = file;
    file.function("unpacked", { deterministic: true }, unpackText);
  }

  executeQuery<Row>(query: Statement): Promise<QueryResult<Row>> {
    return patiently(this.file.name, () => this.execute<Row>(query));
  }

  async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    yield await this.executeQuery<Row>(query);
  }

  async run(statement: string): Promise<void> {
    await this.executeQuery({ sql: statement, parameters: [] });
  }

  private execute<Row>({ sql, parameters }: Statement): QueryResult<Row> {
    const statement = this.prepared(sql);
    if (statement.reader) return { rows: unpackTexts(statement.all(parameters) as Row[]) };
    const { changes, lastInsertRowid } = statement.run(parameters);
    return { rows: [], numAffectedRows: BigInt(changes), insertId: BigInt(lastInsertRowid) };
  }

  private prepared(sql: string): BetterSqlite3.Statement {
    const kept = this.statements.get(sql);
    if (kept) return kept;
    if (this.statements.size >= STATEMENTS_KEPT) this.statements.clear();
    const statement = this.file.prepare(sql);
    // Some pragmas take effect when they are prepared, and not when they are run.
    if (!sql.startsWith("pragma")) this.statements.set(sql, statement);
    return statement;
  }
}

/** Kysely's SQLite dialect over one connection that callers take turns on. */
export function sqliteDialect(connection: SqliteConnection): Dialect {
  return {
    createDriver: () => turnTakingDriver(connection),
    createAdapter: () => new SqliteAdapter(),
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (db) => new SqliteIntrospector(db),
  };
}

function turnTakingDriver(connection: SqliteConnection): Driver {
  const waiting: (() => void)[] = [];
  let taken = false;

  async function acquireConnection(): Promise<SqliteConnection> {
    if (taken) await new Promise<void>((resolve) => waiting.push(resolve));
    taken = true;
    return connection;
  }

  async function releaseConnection(): Promise<void> {
    const next = waiting.shift();
    if (next) next();
    else taken = false;
  }

  return {
    init: () => Promise.resolve(),
    acquireConnection,
    releaseConnection,
    // Taking the write lock at the start means that no transaction fails halfway for want of it.
    beginTransaction: () => connection.run("begin immediate"),
    commitTransaction: () => connection.run("commit"),
    async rollbackTransaction() {
      // SQLite has already rolled back after some faults, such as a full disk.
      if (connection.file.inTransaction) await connection.run("rollback");
    },
    async destroy() {
      await acquireConnection();
      connection.file.close();
      await releaseConnection();
    },
  };
}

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
