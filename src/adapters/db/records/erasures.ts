import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../../core/clock.ts";
import { digest } from "../../../core/digest.ts";
import { codeOf } from "../../../core/errors.ts";
import type {
  ErasureRecords,
  Extent,
  Holding,
  Purge,
  RunName,
  Tombstone,
} from "../../../core/ports/erasure-records.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import { blankAuditOf, eraseExtent } from "../erasure/erase-extent.ts";
import { batches, SqlRecords, type SqlScope, stamp } from "../sql-scope.ts";
import { isBusy } from "../sqlite/sqlite-errors.ts";
import { keyed, query } from "../statements.ts";
import type { EventColumns } from "../tables.ts";
import { lock } from "../transactions.ts";
import { sizeOf } from "./memories.ts";
import { toMark } from "./runs.ts";
import { SqlStateRecords } from "./state.ts";

const SELECT_EVENTS = `select run_id, event_key, fingerprint, memory_id, pending,
  (select session_id from runs where runs.id = run_events.run_id) as session_id from run_events`;

export class SqlErasureRecords extends SqlRecords implements ErasureRecords {
  holdings(filter: OwnerFilter): Promise<Holding[]> {
    return holdings(this.scope, filter);
  }

  async eventsOf(memory_ids: readonly string[]): ReturnType<ErasureRecords["eventsOf"]> {
    type Row = EventColumns & { session_id: string };
    const rows = await keyed<Row>(this.scope, SELECT_EVENTS, "memory_id", memory_ids);
    return rows.map((row) => ({ ...toMark(row), session_id: row.session_id }));
  }

  runNames(run_ids: readonly string[]): Promise<RunName[]> {
    return keyed(this.scope, "select source, session_id, thread, last_key from runs", "id", run_ids);
  }

  async sortOut(ids: readonly string[]): Promise<Pick<Extent, "datasets" | "lessons">> {
    const present = async (table: string, column: string): Promise<string[]> => {
      const statement = `select distinct ${column} as found from ${table}`;
      return (await keyed<{ found: string }>(this.scope, statement, column, ids)).map(({ found }) => found);
    };
    return { datasets: await present("datasets", "hash"), lessons: await present("lessons", "id") };
  }

  erase(extent: Extent): Promise<void> {
    return eraseExtent(this.scope, extent);
  }

  dropEmptyProjects(ids: readonly string[]): Promise<string[]> {
    return dropEmptyProjects(this.scope, ids);
  }

  blankAudit(sequences: readonly number[]): Promise<void> {
    return blankAuditOf(this.scope, "sequence", sequences);
  }

  purge({ force }: { force: boolean }): Promise<Purge> {
    return purge(this.scope, force);
  }

  bury(tombstones: readonly Tombstone[]): Promise<void> {
    return bury(this.scope, tombstones);
  }

  buried(names: readonly unknown[]): Promise<boolean[]> {
    return buried(this.scope, names);
  }
}

const OWNERS = ["project_id", "user_id", "agent_id", "session_id"] as const;

type OwnerColumn = (typeof OWNERS)[number];

const HOLDERS: { type: Holding["type"]; table: string; id: string; lacks: OwnerColumn[] }[] = [
  { type: "memory", table: "memories", id: "id", lacks: [] },
  { type: "run", table: "runs", id: "id", lacks: [] },
  { type: "problem", table: "problems", id: "receipt", lacks: ["agent_id"] },
  // A briefing is a request too, though it poses no problem.
  { type: "problem", table: "deliveries", id: "receipt", lacks: ["agent_id"] },
  { type: "exposure", table: "exposures", id: "sequence", lacks: ["agent_id"] },
];

async function holdings(scope: SqlScope, filter: OwnerFilter): Promise<Holding[]> {
  const named = OWNERS.filter((column) => filter[column] !== undefined);
  if (named.length === 0) throw new Error("A filter that names no owner would reach the whole tenant.");
  const condition = named.map((column) => `${column} = ?`).join(" and ");
  const values = [scope.tenant, ...named.map((column) => filter[column])];

  const found: Holding[][] = [];
  for (const { type, table, id, lacks } of HOLDERS) {
    if (lacks.some((column) => named.includes(column))) continue;
    const owners = OWNERS.map((column) => (lacks.includes(column) ? `null as ${column}` : column));
    const columns = `'${type}' as type, cast(${id} as text) as id, ${owners.join(", ")}`;
    found.push(
      await query(scope, `select ${columns} from ${table} where tenant = ? and ${condition}`, values),
    );
  }
  return found.flat();
}

/** Deletes the projects that hold nothing, with the progress marks kept under their ids. Returns the others. */
async function dropEmptyProjects(scope: SqlScope, ids: readonly string[]): Promise<string[]> {
  const { db, tenant } = scope;
  const inUse: string[] = [];
  for (const id of ids) {
    if (await holdsAnything(scope, id)) {
      inUse.push(id);
      continue;
    }
    await db.deleteFrom("projects").where("tenant", "=", tenant).where("id", "=", id).execute();
    await db.deleteFrom("state").where("tenant", "=", tenant).where("name", "like", `%${id}%`).execute();
  }
  return inUse;
}

async function holdsAnything(scope: SqlScope, projectId: string): Promise<boolean> {
  for (const table of [...HOLDERS.map((holder) => holder.table), "lessons", "held_traces"]) {
    const statement = `select 1 as found from ${table} where tenant = ? and project_id = ? limit 1`;
    if ((await query(scope, statement, [scope.tenant, projectId])).length > 0) return true;
  }
  return false;
}

const SALT = "tombstones.salt";

async function bury(scope: SqlScope, tombstones: readonly Tombstone[]): Promise<void> {
  if (tombstones.length === 0) return;
  await lock(scope, SALT);
  const salt = (await saltOf(scope)) ?? randomUUID();
  await new SqlStateRecords(scope).set(SALT, salt);
  for (const batch of batches(tombstones)) {
    const rows = batch.map(({ name, memory_id = null }) => ({
      ...stamp(scope),
      mark: markOf(salt, name),
      memory_id,
    }));
    await scope.db
      .insertInto("tombstones")
      .values(rows)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** Every write asks, so a store with no tombstone answers with one look-up and no hashing. */
async function buried(scope: SqlScope, names: readonly unknown[]): Promise<boolean[]> {
  const salt = names.length === 0 ? undefined : await saltOf(scope);
  if (salt === undefined) return names.map(() => false);
  const marks = names.map((name) => markOf(salt, name));
  const rows = await keyed<{ mark: string }>(scope, "select mark from tombstones", "mark", marks);
  const found = new Set(rows.map(({ mark }) => mark));
  return marks.map((mark) => found.has(mark));
}

async function saltOf(scope: SqlScope): Promise<string | undefined> {
  const statement = "select value from state where tenant = ? and name = ?";
  const [row] = await query<{ value: string }>(scope, statement, [scope.tenant, SALT]);
  return row && JSON.parse(row.value);
}

function markOf(salt: string, name: unknown): string {
  return digest([salt, name]).slice(0, 32);
}

/** Writers wait while the file is rebuilt, so a larger one is rebuilt only on request. */
const LARGEST_REBUILT = 256 * 2 ** 20;
const READER_PATIENCE = 2 * SECOND;
const PAUSE = 20;

/**
 * `secure_delete` zeroes a deleted row, but not the copies that SQLite left in the unused parts of pages when
 * it moved that row earlier, nor the old pages in the log. So the file is rebuilt and the log is emptied.
 */
async function purge(scope: SqlScope, force: boolean): Promise<Purge> {
  if (scope.dialect !== "sqlite") return "server";
  if (scope.db.isTransaction) return "in_use";
  const rebuild = force || (await sizeOf(scope)) <= LARGEST_REBUILT;
  try {
    if (rebuild) await query(scope, "vacuum");
    if (!(await emptyLog(scope))) return "in_use";
    return rebuild ? "rewritten" : "too_large";
  } catch (error) {
    // The erasure is committed by now, and an error would say that it wasn't.
    if (codeOf(error) !== "unavailable") throw error;
    return isBusy((error as Error).cause) ? "in_use" : "no_room";
  }
}

async function emptyLog(scope: SqlScope): Promise<boolean> {
  const deadline = performance.now() + READER_PATIENCE;
  while (performance.now() < deadline) {
    const [checkpoint] = await query<{ busy: number }>(scope, "pragma wal_checkpoint(truncate)");
    if (checkpoint?.busy === 0) return true;
    await sleep(PAUSE);
  }
  return false;
}
