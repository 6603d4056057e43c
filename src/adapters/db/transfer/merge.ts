import { cleanText } from "../../../core/clean-text.ts";
import type { DumpBatch, DumpRow, OfferedLesson } from "../../../core/ports/transfer.ts";
import { maskDeep, maskSecrets } from "../../../screening/mask-secrets.ts";
import { keyed } from "../erasure/keyed.ts";
import { SqlRunRecords } from "../records/runs.ts";
import { SqlStateRecords } from "../records/state.ts";
import type { SqlScope } from "../sql-scope.ts";
import type { RowLoader } from "./row-loader.ts";

const LAST_REVISION = "runs.revision";

/** What happened and what was said. Another store's decisions, outcomes and progress count for nothing here. */
const EVIDENCE = [
  ...["projects", "project_aliases", "memories", "memory_vectors", "derivations"],
  ...["runs", "run_events", "facts", "fact_links", "code_changes", "code_change_handles"],
  ...["summaries", "open_items"],
];

/** Adds a dump's evidence to a tenant that keeps its own history, and returns the lessons that it left out. */
export async function merge(
  scope: SqlScope,
  batches: AsyncIterable<DumpBatch>,
  loader: RowLoader,
): Promise<OfferedLesson[]> {
  const lessons: OfferedLesson[] = [];
  for await (const { table, rows } of batches) {
    if (table === "lessons") lessons.push(...rows.map(toOffer));
    else if (EVIDENCE.includes(table)) await loader.load({ table, rows: await fitted(scope, table, rows) });
  }
  return lessons;
}

async function fitted(scope: SqlScope, table: string, rows: DumpRow[]): Promise<DumpRow[]> {
  switch (table) {
    case "memories":
      return rows.map(screened);
    case "runs":
      return asNewRuns(scope, rows);
    // The tenant's own projects keep the aliases that they have.
    case "project_aliases":
      return rows.map((row) => ({ ...row, claim: 0 }));
    // Lessons and their datasets are tied to their sources anew when they are proposed.
    case "derivations":
      return rows.filter(({ derived_id }) => String(derived_id).startsWith("mem_"));
    default:
      return rows;
  }
}

function screened(memory: DumpRow): DumpRow {
  const metadata = JSON.stringify(maskDeep(JSON.parse(String(memory.metadata))));
  return { ...memory, metadata, text: maskSecrets(cleanText(String(memory.text))) };
}

/** Each gets a revision that consolidation has yet to read, and a thread of its own if the tenant has that one. */
async function asNewRuns(scope: SqlScope, rows: DumpRow[]): Promise<DumpRow[]> {
  const [state, runs] = [new SqlStateRecords(scope), new SqlRunRecords(scope)];
  const ids = rows.map(({ id }) => String(id));
  const known = new Set((await keyed<DumpRow>(scope, "select id from runs", "id", ids)).map(({ id }) => id));
  let revision = (await state.get<number>(LAST_REVISION)) ?? 0;
  const fresh: DumpRow[] = [];
  for (const run of rows.filter(({ id }) => !known.has(id))) {
    const rival = await runs.byThread(String(run.session_id), String(run.thread));
    fresh.push({
      ...run,
      revision: ++revision,
      thread: rival ? `${run.thread} ${run.id}` : String(run.thread),
    });
  }
  if (fresh.length > 0) await state.set(LAST_REVISION, revision);
  return fresh;
}

function toOffer(row: DumpRow): OfferedLesson {
  return {
    id: String(row.id),
    key: String(row.lesson_key),
    project_id: row.project_id === null ? null : String(row.project_id),
    status: String(row.status),
    content: String(row.content),
    sources: String(row.sources),
  };
}
