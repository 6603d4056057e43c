import type {
  EventMark,
  ImportedFile,
  NewEvent,
  NewRun,
  RunChanges,
  RunRecords,
} from "../../../core/ports/run-records.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import { inputIn, isSpelledOut, type RecordedRun, type RecordedStep } from "../../../core/records/run.ts";
import { batches, ownedBy, SqlRecords, stamp } from "../sql-scope.ts";
import { withRows } from "../statements.ts";
import type { EventColumns, MarkColumns, RunRow } from "../tables.ts";

const MARK_COLUMNS = ["run_id", "event_key", "fingerprint", "memory_id", "pending"] as const;
export const STEP_COLUMNS = [
  "memory_id",
  "ordinal",
  "tool",
  "input",
  "output_from",
  "ok",
  "exit_code",
  "aborted",
] as const;

export class SqlRunRecords extends SqlRecords implements RunRecords {
  async get(ids: readonly string[]): Promise<RecordedRun[]> {
    const rows = await inBatches(ids, (batch) => this.runs().where("runs.id", "in", batch).execute());
    const found = new Map(rows.map((row) => [row.id, toRun(row)]));
    return ids.flatMap((id) => found.get(id) ?? []);
  }

  async changedSince(
    revision: number,
    filter: OwnerFilter & { limit?: number | undefined } = {},
  ): Promise<RecordedRun[]> {
    let query = this.runs(filter).where("runs.revision", ">", revision).orderBy("runs.revision");
    if (filter.limit !== undefined) query = query.limit(filter.limit);
    return (await query.execute()).map(toRun);
  }

  async newest(filter: OwnerFilter): Promise<RecordedRun | undefined> {
    const row = await this.runs(filter).orderBy("runs.revision", "desc").limit(1).executeTakeFirst();
    return row && toRun(row);
  }

  async bySession(session_id: string): Promise<RecordedRun[]> {
    const query = this.runs({ session_id }).orderBy("runs.started_at").orderBy("runs.revision");
    return (await query.execute()).map(toRun);
  }

  async byThread(session_id: string, thread: string): Promise<RecordedRun | undefined> {
    const row = await this.runs({ session_id }).where("runs.thread", "=", thread).executeTakeFirst();
    return row && toRun(row);
  }

  async named(names: readonly string[]): Promise<{ id: string; name: string }[]> {
    const having = (column: "session_id" | "label") =>
      inBatches(names, (batch) =>
        this.scope.db
          .selectFrom("runs")
          .select((row) => ["id", row.ref(column).$notNull().as("name")])
          .where("tenant", "=", this.scope.tenant)
          .where(column, "in", batch)
          .execute(),
      );
    return [...(await having("label")), ...(await having("session_id"))];
  }

  async overlapping(keys: readonly string[]): Promise<RecordedRun[]> {
    const holding = await inBatches(keys.slice(-1), (last) =>
      this.events().select("run_id").where("event_key", "in", last).execute(),
    );
    const ending = await inBatches(keys, (batch) => this.runs().where("last_key", "in", batch).execute());
    return this.get([...new Set([...holding.map((row) => row.run_id), ...ending.map((row) => row.id)])]);
  }

  async steps(run_id: string, { after = 0 }: { after?: number | undefined } = {}): Promise<RecordedStep[]> {
    const rows = await this.events()
      .innerJoin("memories", "memories.id", "run_events.memory_id")
      .select([...STEP_COLUMNS, "memories.text", "memories.observation_date"])
      .where("run_id", "=", run_id)
      .where("ordinal", ">", after)
      .where("run_events.tool", "is not", null)
      .where("memories.state", "=", "visible")
      .orderBy("ordinal")
      .execute();
    return rows.map((row) => toStep(row, row));
  }

  async memoryIds(run_id: string): Promise<string[]> {
    const query = this.events().select("memory_id").where("run_id", "=", run_id).orderBy("ordinal");
    return (await query.execute()).map((row) => row.memory_id);
  }

  async insert(run: NewRun): Promise<void> {
    await this.scope.db
      .insertInto("runs")
      .values({ ...stamp(this.scope), ...run, environment: JSON.stringify(run.environment) })
      .execute();
  }

  async update(id: string, { environment, ...changes }: RunChanges): Promise<void> {
    await this.scope.db
      .updateTable("runs")
      .set({ ...changes, environment: environment && JSON.stringify(environment) })
      .where("tenant", "=", this.scope.tenant)
      .where("id", "=", id)
      .execute();
  }

  async marks(run_ids: readonly string[], keys: readonly string[]): Promise<EventMark[]> {
    const rows = await inBatches(run_ids, (runs) =>
      inBatches(keys, (batch) =>
        this.events()
          .select(MARK_COLUMNS)
          .where("event_key", "in", batch)
          .where("run_id", "in", runs)
          .execute(),
      ),
    );
    return rows.map(toMark);
  }

  async marksByFingerprint(fingerprints: readonly string[]): Promise<EventMark[]> {
    const rows = await inBatches(fingerprints, (batch) =>
      this.events().select(MARK_COLUMNS).where("fingerprint", "in", batch).execute(),
    );
    return rows.map(toMark);
  }

  async lastPosition(run_id: string): Promise<number> {
    const row = await this.events()
      .select(({ fn }) => fn.max("ordinal").as("last"))
      .where("run_id", "=", run_id)
      .executeTakeFirst();
    return Number(row?.last ?? 0);
  }

  async addEvents(events: readonly NewEvent[]): Promise<void> {
    const { tenant, actor } = this.scope;
    const rows = events.map(toEventColumns);
    const columns = Object.keys(rows[0] ?? {}).join(", ");
    await withRows(
      this.scope,
      rows.map((row) => [tenant, actor, ...Object.values(row)]),
      (values) => `insert into run_events (tenant, actor, ${columns}) ${values}`,
    );
  }

  async putInTimeOrder(run_id: string): Promise<void> {
    const events = await this.events()
      .innerJoin("memories", "memories.id", "run_events.memory_id")
      .select(["memory_id", "ordinal"])
      .where("run_id", "=", run_id)
      .orderBy("memories.observation_date")
      .orderBy("ordinal")
      .execute();
    const misplaced = events.findIndex(({ ordinal }, index) => ordinal < (events[index - 1]?.ordinal ?? 0));
    if (misplaced < 0) return;
    let ordinal = await this.lastPosition(run_id);
    for (const { memory_id } of events.slice(misplaced))
      await this.scope.db
        .updateTable("run_events")
        .set({ ordinal: ++ordinal })
        .where("memory_id", "=", memory_id)
        .execute();
  }

  async removeEvents(memory_ids: readonly string[]): Promise<void> {
    for (const batch of batches(memory_ids)) {
      await this.scope.db
        .deleteFrom("run_events")
        .where("tenant", "=", this.scope.tenant)
        .where("memory_id", "in", batch)
        .execute();
    }
  }

  async importedFile(file_key: string): Promise<ImportedFile | undefined> {
    const row = await this.scope.db
      .selectFrom("imported_files")
      .select(["file_key", "stamp", "run_ids", "run_count"])
      .where("tenant", "=", this.scope.tenant)
      .where("file_key", "=", file_key)
      .executeTakeFirst();
    return row && { ...row, run_ids: JSON.parse(row.run_ids) };
  }

  async noteImportedFile(file: ImportedFile): Promise<void> {
    const row = { ...stamp(this.scope), ...file, run_ids: JSON.stringify(file.run_ids) };
    await this.scope.db
      .insertInto("imported_files")
      .values(row)
      .onConflict((conflict) => conflict.columns(["tenant", "file_key"]).doUpdateSet(row))
      .execute();
  }

  private runs(filter: OwnerFilter = {}) {
    return this.scope.db
      .selectFrom("runs")
      .leftJoin("projects", "projects.id", "runs.project_id")
      .leftJoin("memories", "memories.id", "runs.task_memory_id")
      .selectAll("runs")
      .select(["projects.name as project", "memories.state as task_state"])
      .where(ownedBy(this.scope, "runs", filter));
  }

  private events() {
    return this.scope.db.selectFrom("run_events").where("run_events.tenant", "=", this.scope.tenant);
  }
}

async function inBatches<Row>(
  values: readonly string[],
  query: (batch: string[]) => Promise<Row[]>,
): Promise<Row[]> {
  const found: Row[][] = [];
  for (const batch of batches(values)) found.push(await query(batch));
  return found.flat();
}

function toRun(row: RunRow & { project: string | null; task_state: string | null }): RecordedRun {
  const withheld = row.task_memory_id !== null && row.task_state !== "visible";
  return {
    id: row.id,
    session_id: row.session_id,
    source: row.source,
    task: withheld ? "" : row.task,
    ...(row.task_class !== null && { task_class: row.task_class }),
    ...(row.approach !== null && { approach: row.approach }),
    outcome: row.outcome,
    environment: JSON.parse(row.environment),
    started_at: row.started_at,
    revision: row.revision,
    project: row.project,
    project_id: row.project_id,
    user_id: row.user_id,
    agent_id: row.agent_id,
  };
}

function toEventColumns(event: NewEvent): EventColumns {
  const { step } = event;
  return {
    memory_id: event.memory_id,
    run_id: event.run_id,
    ordinal: event.position,
    event_key: event.key,
    fingerprint: event.fingerprint,
    pending: Number(event.pending),
    tool: step?.tool ?? null,
    input: step && !isSpelledOut(step) ? JSON.stringify(step.input ?? null) : null,
    output_from: step?.output_from ?? null,
    ok: step ? Number(step.ok) : null,
    exit_code: step?.exit_code ?? null,
    aborted: step ? Number(step.aborted === true) : null,
  };
}

export function toMark({ run_id, event_key, fingerprint, memory_id, pending }: MarkColumns): EventMark {
  return { run_id, key: event_key, fingerprint, memory_id, pending: pending === 1 };
}

export function toStep(
  row: Pick<EventColumns, (typeof STEP_COLUMNS)[number]>,
  memory: { text: string; observation_date: string },
): RecordedStep {
  return {
    tool: row.tool ?? "",
    input:
      row.input === null
        ? inputIn(row.tool ?? "", memory.text.slice(0, row.output_from ?? 0))
        : JSON.parse(row.input),
    output: memory.text.slice(row.output_from ?? 0),
    ok: row.ok === 1,
    ...(row.exit_code !== null && { exit_code: Number(row.exit_code) }),
    ...(row.aborted === 1 && { aborted: true }),
    memory_id: row.memory_id,
    position: row.ordinal,
    at: memory.observation_date,
  };
}
