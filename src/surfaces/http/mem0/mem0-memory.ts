import type { Memory } from "../../../core/records/memory.ts";
import { originalId } from "../../../memory/index.ts";

export interface Mem0Memory {
  id: string;
  memory: string;
  user_id: string | null;
  agent_id: string | null;
  app_id: string | null;
  /** mem0 calls the run `run_id` in some answers and `session_id` in others. */
  run_id: string | null;
  session_id: string | null;
  metadata: Record<string, unknown>;
  categories: string[];
  created_at: string;
  updated_at: string;
  expiration_date: null;
  score?: number;
}

/** What `add` returned: messages, and the facts that a model drew. A rule's facts only repeat their message. */
export function isMem0Memory({ kind, origin }: Memory): boolean {
  return kind === "episode" || (kind === "fact" && origin !== "rule");
}

export function toMem0(memory: Memory & { score?: number }): Mem0Memory {
  const { id, text, user_id, agent_id, project, session_id, observation_date, recorded_at, score } = memory;
  const { mentioned_dates, consolidated, ...metadata } = memory.metadata;
  return {
    id: originalId(id),
    memory: text,
    user_id,
    agent_id,
    app_id: project,
    run_id: session_id,
    session_id,
    metadata,
    categories: [],
    created_at: observation_date,
    updated_at: recorded_at,
    expiration_date: null,
    ...(score !== undefined && { score }),
  };
}
