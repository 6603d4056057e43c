import type BetterSqlite3 from "better-sqlite3";
import type { CompiledQuery, DatabaseConnection, QueryResult } from "kysely";
import { patiently } from "./patiently.ts";

const STATEMENTS_KEPT = 500;

type Statement = Pick<CompiledQuery, "sql" | "parameters">;

/** Keeps statements prepared, and waits for locks. */
export class SqliteConnection implements DatabaseConnection {
  readonly file: BetterSqlite3.Database;
  private readonly statements = new Map<string, BetterSqlite3.Statement>();

  constructor(file: BetterSqlite3.Database) {
    this.file = file;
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
