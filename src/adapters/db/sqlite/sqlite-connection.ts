import { setTimeout as sleep } from "node:timers/promises";
import type BetterSqlite3 from "better-sqlite3";
import type { CompiledQuery, DatabaseConnection, QueryResult } from "kysely";
import { SECOND } from "../../../core/clock.ts";
import { explainSqliteError, isBusy } from "./sqlite-errors.ts";

const LOCK_PATIENCE = 60 * SECOND;
const LONGEST_PAUSE = 25;
const STATEMENTS_KEPT = 500;

type Statement = Pick<CompiledQuery, "sql" | "parameters">;

/**
 * Keeps statements prepared, and waits for locks without blocking the event loop. SQLite's own busy
 * timeout would block it, which starves another connection of this process that holds the lock; nor does
 * that timeout cover the switch to WAL.
 */
export class SqliteConnection implements DatabaseConnection {
  readonly file: BetterSqlite3.Database;
  private readonly statements = new Map<string, BetterSqlite3.Statement>();

  constructor(file: BetterSqlite3.Database) {
    this.file = file;
  }

  async executeQuery<Row>(query: Statement): Promise<QueryResult<Row>> {
    const deadline = performance.now() + LOCK_PATIENCE;
    for (let attempt = 1; ; attempt++) {
      try {
        return this.execute(query);
      } catch (error) {
        if (!isBusy(error) || performance.now() > deadline) throw explainSqliteError(error, this.file.name);
        await sleep(Math.random() * Math.min(attempt, LONGEST_PAUSE));
      }
    }
  }

  async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    yield await this.executeQuery<Row>(query);
  }

  async run(statement: string): Promise<void> {
    await this.executeQuery({ sql: statement, parameters: [] });
  }

  private execute<Row>({ sql, parameters }: Statement): QueryResult<Row> {
    const statement = this.prepared(sql);
    if (statement.reader) return { rows: statement.all(parameters) as Row[] };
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
