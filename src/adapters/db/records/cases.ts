import type { SelectQueryBuilder } from "kysely";
import type { CaseRecords, CaseScope } from "../../../core/ports/run-records.ts";
import type { Case, Failure, Success, Verdict } from "../../../core/records/case.ts";
import { batches, inBatches, inSight, ownerInSight, SqlRecords, stamp } from "../sql-scope.ts";
import type { CaseRow, Tables } from "../tables.ts";

type CaseQuery = SelectQueryBuilder<Tables, "cases", object>;

export class SqlCaseRecords extends SqlRecords implements CaseRecords {
  async replace(run_id: string, cases: readonly Case[], verdicts: readonly Verdict[] = []): Promise<void> {
    const { db, tenant } = this.scope;
    await db.deleteFrom("cases").where("tenant", "=", tenant).where("run_id", "=", run_id).execute();
    for (const batch of batches([...cases.map(toRow), ...verdicts.map(verdictToRow)])) {
      await db
        .insertInto("cases")
        .values(batch.map((row) => ({ ...stamp(this.scope), ...row })))
        .execute();
    }
  }

  failures(scope: CaseScope, topics: readonly string[]): Promise<Failure[]> {
    return this.read(topics, (batch) => this.within(scope).where("topic", "in", batch));
  }

  async failuresAt(memory_ids: readonly string[]): Promise<Failure[]> {
    const rows = (await this.rowsAt(memory_ids)).filter(({ topic }) => topic !== null);
    return rows.map((row) => fromRow(row) as Failure).sort(oldestFirst);
  }

  async recentFailures(scope: CaseScope, limit: number): Promise<Failure[]> {
    const newest = this.within(scope)
      .where("topic", "is not", null)
      .orderBy("observed_at", "desc")
      .limit(limit);
    return (await this.casesOf<Failure>(newest)).sort(oldestFirst);
  }

  successes(scope: CaseScope, programs: readonly string[]): Promise<Success[]> {
    return this.read(programs, (batch) =>
      this.within(scope)
        .where("program", "in", batch)
        .where("topic", "is", null)
        .where("subject", "is", null),
    );
  }

  async topicsOf(scope: CaseScope, programs: readonly string[]): Promise<string[]> {
    const topics = new Set<string>();
    for (const batch of batches(programs)) {
      const rows = await this.within(scope)
        .where("program", "in", batch)
        .select("topic")
        .distinct()
        .execute();
      for (const { topic } of rows) if (topic !== null) topics.add(topic);
    }
    return [...topics].sort();
  }

  async verdicts({ subject, ...scope }: CaseScope & { subject?: string }, limit: number): Promise<Verdict[]> {
    const all = this.within(scope).where("subject", "is not", null);
    const chosen = subject === undefined ? all : all.where("subject", "=", subject);
    const rows = await chosen.selectAll().orderBy("observed_at", "desc").orderBy("id").limit(limit).execute();
    return rows.map(verdictFromRow).sort(earliestFirst);
  }

  async verdictsAt(memory_ids: readonly string[]): Promise<Verdict[]> {
    const rows = (await this.rowsAt(memory_ids)).filter(({ subject }) => subject !== null);
    return rows.map(verdictFromRow).sort(earliestFirst);
  }

  async reverts({ project_id }: CaseScope): Promise<string[]> {
    const all = this.scope.db
      .selectFrom("code_change_handles as handles")
      .innerJoin("memories", "memories.id", "handles.memory_id")
      .select("memories.id")
      .where("handles.tenant", "=", this.scope.tenant)
      .where(inSight(this.scope, "memories"))
      .where("handles.handle", "like", "reverts:%")
      .orderBy("memories.sequence");
    const chosen =
      project_id === undefined
        ? all
        : all.where("memories.project_id", project_id === null ? "is" : "=", project_id);
    return (await chosen.execute()).map(({ id }) => id);
  }

  /** Of every kind. Asked for one kind, SQLite would take that kind's index and walk all of it. */
  private rowsAt(memory_ids: readonly string[]): Promise<CaseRow[]> {
    return inBatches(memory_ids, (batch) =>
      this.within({}).where("memory_id", "in", batch).selectAll().execute(),
    );
  }

  private within({ project_id }: CaseScope): CaseQuery {
    const visible = this.scope.db
      .selectFrom("cases")
      .where("tenant", "=", this.scope.tenant)
      .where(ownerInSight(this.scope, "cases.run_id", "runs"))
      .where(({ not, exists, selectFrom }) =>
        not(
          exists(
            selectFrom("memories")
              .select("memories.id")
              .where((inner) =>
                inner("memories.id", "in", [inner.ref("cases.memory_id"), inner.ref("cases.fix_memory_id")]),
              )
              .where("memories.state", "!=", "visible"),
          ),
        ),
      );
    if (project_id === undefined) return visible;
    return visible.where("project_id", project_id === null ? "is" : "=", project_id);
  }

  private async read<C extends Case>(
    values: readonly string[],
    query: (batch: string[]) => CaseQuery,
  ): Promise<C[]> {
    const found: C[][] = [];
    for (const batch of batches(values)) found.push(await this.casesOf<C>(query(batch)));
    return found.flat().sort(oldestFirst);
  }

  private async casesOf<C extends Case>(query: CaseQuery): Promise<C[]> {
    return (await query.selectAll().execute()).map((row) => fromRow(row) as C);
  }
}

function earliestFirst(a: Case | Verdict, b: Case | Verdict): number {
  return a.at.localeCompare(b.at) || a.session_id.localeCompare(b.session_id);
}

function oldestFirst(a: Case, b: Case): number {
  return earliestFirst(a, b) || a.position - b.position;
}

function toRow(item: Case): CaseRow {
  const { id, run_id, session_id, project_id, memory_id, position, at, program, topic, ...detail } = item;
  const fix_memory_id = item.topic === null ? null : (item.fix?.memory_id ?? null);
  const columns = { id, run_id, session_id, project_id, memory_id, fix_memory_id, program, topic };
  return { ...columns, subject: null, ordinal: position, observed_at: at, detail: JSON.stringify(detail) };
}

function fromRow(row: CaseRow): Case {
  const { id, run_id, session_id, project_id, memory_id, program, topic } = row;
  const columns = { id, run_id, session_id, project_id, memory_id, program, topic };
  return { ...columns, position: row.ordinal, at: row.observed_at, ...JSON.parse(row.detail) };
}

function verdictToRow({ at, outcome, terms, jobs, ...columns }: Verdict): CaseRow {
  const noCall = { fix_memory_id: null, ordinal: 0, program: "", topic: null };
  return { ...columns, ...noCall, observed_at: at, detail: JSON.stringify({ outcome, terms, jobs }) };
}

function verdictFromRow(row: CaseRow): Verdict {
  const { id, run_id, session_id, project_id, memory_id, subject, observed_at, detail } = row;
  return { id, run_id, session_id, project_id, memory_id, subject, at: observed_at, ...JSON.parse(detail) };
}
