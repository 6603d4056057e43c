import type { Generated } from "kysely";
import type { Derivation } from "../../core/ports/erasure-records.ts";
import type { Extraction, KeyedWrite, NewFact, Spend } from "../../core/ports/fact-records.ts";
import type { NewMemory } from "../../core/ports/memory-records.ts";
import type { Closing, NewRun } from "../../core/ports/run-records.ts";
import type { Token } from "../../core/ports/store.ts";
import type { Delivery, LessonMark } from "../../core/records/delivery.ts";
import type { Exposure, Problem } from "../../core/records/exposure.ts";
import type { Extractor, FactLink } from "../../core/records/fact.ts";
import type { Owner } from "../../core/records/owner.ts";
import type { Precedent, PrecedentUse } from "../../core/records/precedent.ts";
import type { HeldTrace } from "../../core/records/span.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";

/** Every table, with its row. Times are ISO 8601 text in UTC, flags are 0 or 1, and JSON is text, in both databases. */
export interface Tables {
  audit_events: AuditRow;

  derivations: Stamped & Derivation;

  state: Stamped & { name: string; value: string };

  projects: Stamped & { id: string; name: string; facts: string };
  /** `claim` rises each time that a project takes the alias over. */
  project_aliases: Stamped & { alias: string; project_id: string; last_segment: string; claim: number };

  memories: MemoryRow;

  search_entries: Stamped & {
    sequence: number;
    term_count: number;
    voice: string | null;
    traits: number;
    mentioned_start: number | null;
    mentioned_end: number | null;
    /** The shelf and then the terms, as they were indexed. Taking them out again needs exactly these. */
    terms: string;
  };
  memory_vectors: Stamped & {
    serial: Generated<number>;
    sequence: number;
    model: string;
    vector: Uint8Array;
  };

  runs: RunRow;
  run_events: Stamped & EventColumns;
  imported_files: Stamped & { file_key: string; stamp: string; run_ids: string; run_count: number };

  facts: FactRow;
  fact_links: Stamped & FactLink;

  write_keys: RowPerMemory<KeyedWrite>;
  extractions: RowPerMemory<Extraction>;
  extracted_facts: Stamped & { memory_id: string; extractor: string };
  extractors: Stamped & Omit<Extractor, "evaluation"> & { evaluation: string | null };
  model_spend: Stamped & Spend & { spent_on: string };

  cases: Stamped & CaseRow;

  precedents: Stamped & PrecedentRow;
  precedent_uses: Stamped & PrecedentUse;

  lessons: LessonRow;

  exposures: ExposureRow;
  problems: ProblemRow;

  datasets: Stamped & { hash: string; lesson_id: string; cases: string };
  judge_answers: Stamped & { question: string; lesson_id: string; fires: number };

  code_changes: Stamped & { memory_id: string; details: string };
  code_change_handles: Stamped & { memory_id: string; handle: string };

  summaries: Stamped & { memory_id: string; version: number; content: string };
  open_items: Stamped &
    Partial<Closing> & {
      memory_id: string;
      source_id: string;
      checked_through: number;
      certain: number;
      details: string;
    };

  tombstones: Stamped & { mark: string; memory_id: string | null };

  tokens: TokenRow;
  chores: Stamped & { name: string; due_at: string };

  deliveries: DeliveryRow;
  held_traces: Stamped & Omit<HeldTrace, "spans"> & { spans: string };
  session_notes: Stamped & Owner & { sequence: Generated<number>; type: string; at: string; details: string };
  lesson_marks: Stamped & { lesson_id: string; mark: LessonMark["mark"]; version: number };
}

/** The columns that every table has. */
export interface Stamped {
  tenant: string;
  actor: string;
}

export interface AuditRow extends Stamped {
  sequence: number;
  at: string;
  action: string;
  subject_id: string;
  /** Erasure sets `payload` and `salt` to null. Without its salt, the digest confirms no guess. */
  payload: string | null;
  salt: string | null;
  payload_digest: string;
  hash: string;
}

export interface MemoryRow extends Stamped, Omit<NewMemory, "metadata" | "observation_date_assumed"> {
  sequence: Generated<number>;
  metadata: string;
  observation_date_assumed: number;
}

export interface RunRow extends Stamped, Omit<NewRun, "environment" | "task_class" | "approach"> {
  environment: string;
  task_class: string | null;
  approach: string | null;
  task_memory_id: string | null;
  last_key: string | null;
}

export interface MarkColumns {
  memory_id: string;
  run_id: string;
  event_key: string;
  fingerprint: string | null;
  pending: number;
}

/** The columns from `tool` on are null for a message. */
export interface EventColumns extends MarkColumns {
  ordinal: number;
  tool: string | null;
  input: string | null;
  output_from: number | null;
  ok: number | null;
  exit_code: number | null;
  aborted: number | null;
}

interface FactRow extends Stamped, Omit<NewFact, "negated"> {
  negated: number;
  /** The project and the user in one column, since an index can't match nulls portably. */
  shelf: string;
  /** Equal for facts on one topic that can't conflict, so that the index alone shows whether any can. */
  answer: string;
  group_key: string | null;
}

export type RowPerMemory<Whole> = Stamped &
  Omit<Whole, "memory_ids"> & { position: number; memory_id: string };

export interface PrecedentRow
  extends Pick<
    Precedent,
    "id" | "run_id" | "session_id" | "project_id" | "user_id" | "memory_id" | "wording" | "ending" | "held"
  > {
  observed_at: string;
  /** Its key. */
  diagnostic: string;
  withdrawn: number;
  detail: string;
}

export interface CaseRow {
  id: string;
  run_id: string;
  session_id: string;
  project_id: string | null;
  memory_id: string;
  fix_memory_id: string | null;
  ordinal: number;
  observed_at: string;
  program: string;
  topic: string | null;
  /** Set for a verdict, which is about no one call. */
  subject: string | null;
  detail: string;
}

type Fixed = "id" | "version" | "project_id" | "user_id" | "kind" | "origin" | "proposed_at" | "content_hash";

export interface StandingColumns
  extends Pick<StoredLesson, "status" | "release_id" | "canary_share" | "expires_at"> {
  evidenced: number;
  flagged: number;
  /** The fields that no query looks at, as JSON. */
  standing: string;
  sources: string;
}

export interface LessonRow extends Stamped, Pick<StoredLesson, Fixed>, StandingColumns {
  sequence: Generated<number>;
  lesson_key: string;
  learner_name: string | null;
  learner_version: string | null;
  content: string;
}

type Encoded = "anonymous" | "randomised" | "verified" | "followed" | "environment" | "position";

export interface ExposureRow extends Stamped, Omit<Exposure, Encoded> {
  user_id: string | null;
  sequence: Generated<number>;
  anonymous: number;
  randomised: number;
  verified: number;
  followed: number | null;
  environment: string;
  outcome_position: number | null;
}

export interface ProblemRow
  extends Stamped,
    Omit<Problem, "environment" | "offers" | "blocked" | "followed"> {
  sequence: Generated<number>;
  environment: string;
  offers: string;
  blocked: string;
  followed: number | null;
}

export interface TokenRow extends Stamped, Omit<Token, "projects"> {
  secret_digest: string;
  projects: string | null;
}

interface DeliveryRow extends Stamped, Omit<Delivery, "items" | "offers"> {
  user_id: string | null;
  sequence: Generated<number>;
  items: string;
  offers: string;
}
