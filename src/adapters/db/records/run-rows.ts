import type { EventMark, NewEvent, NewRun } from "../../../core/ports/run-records.ts";
import type { RecordedRun, RecordedStep } from "../../../core/records/run.ts";
import type { Stamped } from "../sql-scope.ts";

export interface RunRow extends Stamped, Omit<NewRun, "environment" | "task_class" | "approach"> {
  environment: string;
  task_class: string | null;
  approach: string | null;
  task_memory_id: string | null;
  last_key: string | null;
}

interface MarkColumns {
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

export function toRun(row: RunRow & { project: string | null; task_state: string | null }): RecordedRun {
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

export function toEventColumns({ step, ...event }: NewEvent): EventColumns {
  return {
    memory_id: event.memory_id,
    run_id: event.run_id,
    ordinal: event.position,
    event_key: event.key,
    fingerprint: event.fingerprint,
    pending: Number(event.pending),
    tool: step?.tool ?? null,
    input: step ? JSON.stringify(step.input ?? null) : null,
    output_from: step?.output_from ?? null,
    ok: step ? Number(step.ok) : null,
    exit_code: step?.exit_code ?? null,
    aborted: step ? Number(step.aborted === true) : null,
  };
}

export function toMark({ run_id, event_key, fingerprint, memory_id, pending }: MarkColumns): EventMark {
  return { run_id, key: event_key, fingerprint, memory_id, pending: pending === 1 };
}

export function toStep(row: EventColumns & { text: string; observation_date: string }): RecordedStep {
  return {
    tool: row.tool ?? "",
    input: JSON.parse(row.input ?? "null"),
    output: row.text.slice(row.output_from ?? 0),
    ok: row.ok === 1,
    ...(row.exit_code !== null && { exit_code: Number(row.exit_code) }),
    ...(row.aborted === 1 && { aborted: true }),
    memory_id: row.memory_id,
    position: row.ordinal,
    at: row.observation_date,
  };
}
