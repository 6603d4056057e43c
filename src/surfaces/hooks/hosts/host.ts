import type { Result } from "../../../adapters/transcripts/run-builder.ts";
import type { Fields } from "../../../core/fields.ts";
import type { ToolCall } from "../../../core/records/run.ts";

/** What has just happened in a session, in no host's terms. */
export type Happening =
  | { type: "context_start" }
  | { type: "prompt"; text: string }
  | { type: "before_call"; call: ToolCall }
  | { type: "after_call"; call: ToolCall; id: string | undefined; result: Result }
  | { type: "reply"; text: string }
  /** The context is about to shrink. An `unsure` one is only being considered. */
  | { type: "compaction"; unsure: boolean }
  | { type: "turn_end"; text: string };

export interface HookEvent {
  /** Undefined for an event that hooks have no use for. */
  happening: Happening | undefined;
  session_id: string | undefined;
  /** The subagent that it happened in. */
  thread?: string | undefined;
  cwd: string | undefined;
  transcript: string | undefined;
  /** Whether an answer to this event can add to the agent's context. */
  can_advise: boolean;
}

/** There is no way to approve a call: that is the user's alone. */
export interface Answer {
  /** For the agent. */
  context?: string | undefined;
  /** Why the call must not run. */
  denial?: string | undefined;
  /** For the user. */
  notice?: string | undefined;
}

/** One coding agent's contract with its hooks. Neither method throws, whatever the payload holds. */
export interface Host {
  /** Without that, cautions and a file's notes follow the call. */
  advises_before_call: boolean;
  read(payload: Fields): HookEvent;
  /** What to print. Undefined is nothing at all. */
  write(payload: Fields, answer: Answer): { stdout?: object | undefined; stderr?: string | undefined };
}
