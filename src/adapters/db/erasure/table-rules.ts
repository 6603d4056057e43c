import type { Extent } from "../../../core/ports/erasure-records.ts";

type Keys = keyof Extent;

export type TableRule =
  /** A row is deleted when one of these columns holds one of the extent's keys. */
  | { deleteBy: Record<string, Keys | Keys[]> }
  /** A foreign key deletes its rows along with that table's. */
  | { cascadesFrom: string }
  /** It takes more than a delete, which this function sees to. */
  | { handledBy: string }
  /** Why it holds nothing to erase. */
  | { kept: string };

/** What erasure does to each table. A test fails for a table that is missing here. */
export const TABLE_RULES: Record<string, TableRule> = {
  memories: { handledBy: "SqlMemoryRecords.erase" },
  search_entries: { handledBy: "SqlMemoryRecords.erase" },
  search_terms: { handledBy: "SqlMemoryRecords.erase" },
  memory_vectors: { handledBy: "SqlMemoryRecords.erase" },
  write_keys: { cascadesFrom: "memories" },
  extractions: { cascadesFrom: "memories" },
  extracted_facts: { cascadesFrom: "memories" },
  code_changes: { cascadesFrom: "memories" },
  code_change_handles: { cascadesFrom: "memories" },
  summaries: { cascadesFrom: "memories" },
  open_items: { cascadesFrom: "memories" },
  excerpts: { cascadesFrom: "memories" },
  tombstones: { cascadesFrom: "memories" },
  facts: { deleteBy: { memory_id: "memories" } },
  fact_links: { deleteBy: { older_id: "memories", newer_id: "memories" } },

  runs: { deleteBy: { id: "runs" } },
  run_events: { deleteBy: { memory_id: "memories", run_id: "runs" } },
  cases: { deleteBy: { run_id: "runs" } },
  precedents: { handledBy: "dropPrecedents" },
  precedent_uses: { deleteBy: { session_id: "sessions" } },
  imported_files: { handledBy: "unlistRuns" },

  lessons: { deleteBy: { id: "lessons" } },
  datasets: { deleteBy: { hash: "datasets", lesson_id: "lessons" } },
  judge_answers: { handledBy: "dropJudgeAnswers" },
  exposures: { deleteBy: { sequence: "exposures", lesson_id: "lessons" } },
  deliveries: { deleteBy: { session_id: "sessions", receipt: "problems" } },
  held_traces: { handledBy: "dropNotes" },
  session_notes: { handledBy: "dropNotes" },
  lesson_marks: { deleteBy: { lesson_id: "lessons" } },
  problems: { deleteBy: { receipt: "problems" } },
  derivations: {
    deleteBy: { derived_id: ["memories", "lessons", "datasets"], source_id: ["memories", "sessions"] },
  },
  audit_events: { handledBy: "blankAuditOf" },

  projects: { handledBy: "dropEmptyProjects" },
  project_aliases: { cascadesFrom: "projects" },
  state: { handledBy: "dropEmptyProjects" },

  extractors: { kept: "Names of models, and their scores on a fixed set." },
  model_spend: { kept: "Counts of tokens." },
  tokens: { kept: "Access rights, which an administrator revokes." },
  chores: { kept: "The times at which the server's jobs are due." },
};
