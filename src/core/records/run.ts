import type { Environment } from "./environment.ts";
import type { ProjectIdentity } from "./project.ts";

export const RUN_OUTCOMES = ["succeeded", "failed", "rolled_back", "reverted", "unknown"] as const;
export type RunOutcome = (typeof RUN_OUTCOMES)[number];

/** Every host's shell tool is recorded under this name, with `input: { command }`. */
export const SHELL_TOOL = "shell";

export interface ToolCall {
  tool: string;
  input: unknown;
}

export interface Step extends ToolCall {
  output: string;
  /** False when the host flagged an error or the exit code was not 0. A failure behind a pipe is `ok`. */
  ok: boolean;
  exit_code?: number;
  /** The call never ran to its own end (refused, interrupted, no result recorded), so it proves nothing. */
  aborted?: boolean;
}

interface EventBase {
  /** Names the event within its session, the same on every reading, so that a re-import adds nothing. */
  key: string;
  /** Names the event across sessions, where a host replays old events into a resumed or forked one. */
  fingerprint?: string;
  /** ISO 8601, when the source says. */
  at?: string;
}

/** Something a person or the agent said. System prompts and text that a host injected are left out. */
export interface MessageEvent extends EventBase {
  type: "message";
  role: "user" | "assistant";
  text: string;
}

export interface StepEvent extends EventBase, Step {
  type: "step";
  /** No result has been seen yet. A later event with the same key supplies it. */
  pending?: boolean;
}

export type RunEvent = MessageEvent | StepEvent;

/** What is known about one agent session as a whole. */
export interface RunFacts {
  session_id: string;
  /** The transcript format or the host that it came from, such as `claude-code`. */
  source: string;
  task: string;
  task_class?: string;
  approach?: string;
  /** A verdict from a person or a harness. An agent's own claim leaves this `unknown`. */
  outcome: RunOutcome;
  environment: Environment;
  started_at?: string;
}

/** A session, or a consecutive part of a long one, as read from a transcript. */
export interface Run extends RunFacts {
  project: ProjectIdentity;
  events: RunEvent[];
  /**
   * Sets a subagent's work, or one attempt at a task, apart from the rest of its session, so that each is in its own
   * order. An attempt's subagent is `attempt/subagent`.
   */
  thread?: string;
  /** Another name that a file of verdicts may know it by, such as its file's. */
  label?: string;
  /**
   * Set when no id tells this run from others: `session_id` names only its task (`task`), or was made up
   * (`nothing`). Such a run comes whole, and each event's key is a digest of all that was said and called so far.
   */
  named_by?: "task" | "nothing";
}

/** A session in the store. */
export interface RecordedRun extends RunFacts {
  id: string;
  project_id: string | null;
  project: string | null;
  user_id: string | null;
  agent_id: string | null;
  started_at: string;
  /** Rises, across all runs, whenever this one gains steps or a verdict, so readers can ask what is new. */
  revision: number;
}

/** A step in the store. Its call and output are also the text of the memory `memory_id`. */
export interface RecordedStep extends Step {
  memory_id: string;
  position: number;
  at: string;
}
