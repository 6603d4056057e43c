import { sql } from "kysely";
import type { Store } from "../../core/ports/store.ts";
import { SqlAuditRecords } from "./records/audit.ts";
import { SqlCaseRecords } from "./records/cases.ts";
import { SqlChangeRecords } from "./records/changes.ts";
import { SqlDatasetRecords } from "./records/datasets.ts";
import { SqlDeliveryRecords } from "./records/deliveries.ts";
import { SqlDerivationRecords } from "./records/derivations.ts";
import { SqlErasureRecords } from "./records/erasures.ts";
import { SqlExcerptRecords } from "./records/excerpts.ts";
import { SqlExposureRecords } from "./records/exposures.ts";
import { SqlExtractionRecords } from "./records/extractions.ts";
import { SqlFactRecords } from "./records/facts.ts";
import { SqlLessonRecords } from "./records/lessons.ts";
import { SqlMemoryRecords, SqlTotalRecords } from "./records/memories.ts";
import { SqlPrecedentRecords } from "./records/precedents.ts";
import { SqlProjectRecords } from "./records/projects.ts";
import { SqlPruneRecords } from "./records/prunable.ts";
import { SqlRunRecords } from "./records/runs.ts";
import { SqlSearchRecords } from "./records/search.ts";
import { SqlSessionNoteRecords } from "./records/session-notes.ts";
import { SqlStateRecords } from "./records/state.ts";
import { SqlSummaryRecords } from "./records/summaries.ts";
import { SqlTokenRecords } from "./records/tokens.ts";
import { SqlTraceRecords } from "./records/traces.ts";
import type { SqlScope } from "./sql-scope.ts";
import { atomically, lock } from "./transactions.ts";

/** The store port over either database. */
export function sqlStore(scope: SqlScope): Store {
  const store: Store = {
    audit: new SqlAuditRecords(scope),
    derivations: new SqlDerivationRecords(scope),
    state: new SqlStateRecords(scope),
    projects: new SqlProjectRecords(scope),
    memories: new SqlMemoryRecords(scope),
    search: new SqlSearchRecords(scope),
    runs: new SqlRunRecords(scope),
    facts: new SqlFactRecords(scope),
    extractions: new SqlExtractionRecords(scope),
    cases: new SqlCaseRecords(scope),
    precedents: new SqlPrecedentRecords(scope),
    lessons: new SqlLessonRecords(scope),
    exposures: new SqlExposureRecords(scope),
    datasets: new SqlDatasetRecords(scope),
    changes: new SqlChangeRecords(scope),
    summaries: new SqlSummaryRecords(scope),
    excerpts: new SqlExcerptRecords(scope),
    erasures: new SqlErasureRecords(scope),
    tokens: new SqlTokenRecords(scope),
    deliveries: new SqlDeliveryRecords(scope),
    prunable: new SqlPruneRecords(scope),
    traces: new SqlTraceRecords(scope),
    sessionNotes: new SqlSessionNoteRecords(scope),
    totals: new SqlTotalRecords(scope),
    viewer: scope.viewer,
    seenBy: (viewer) => (viewer === scope.viewer ? store : sqlStore({ ...scope, viewer })),
    transaction: (work) => atomically(scope, (inner) => work(inner === scope ? store : sqlStore(inner))),
    rehearse: (work) => atomically(scope, (inner) => thenUndo(inner, () => work(sqlStore(inner)))),
    lock: (name) => lock(scope, name),
  };
  return store;
}

async function thenUndo<T>(scope: SqlScope, work: () => Promise<T>): Promise<T> {
  await sql`savepoint rehearsal`.execute(scope.db);
  const result = await work().catch(async (error: unknown) => {
    // After some faults, such as a full disk, SQLite has undone it all and the savepoint is gone.
    await Promise.allSettled([undoRehearsal(scope)]);
    throw error;
  });
  await undoRehearsal(scope);
  return result;
}

async function undoRehearsal({ db }: SqlScope): Promise<void> {
  await sql`rollback to savepoint rehearsal`.execute(db);
  await sql`release savepoint rehearsal`.execute(db);
}
