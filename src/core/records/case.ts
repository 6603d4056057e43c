import type { Environment } from "./environment.ts";
import type { ToolCall } from "./run.ts";
import type { CallPattern } from "./trigger.ts";

/** One thing that was done differently on the way from an error to a success. */
export interface FixPart {
  /** `add` or `drop` an option or a setting, `respell` the call, `use` another program, or `prepare` first. */
  kind: "add" | "drop" | "respell" | "use" | "prepare";
  /** The same whenever the same thing is done, whatever values it is done with. */
  key: string;
  /** As it was written. */
  text: string;
  /** The calls that do it. None can be told for a `drop`. */
  pattern?: CallPattern;
}

export interface Fix {
  parts: FixPart[];
  /** The call that then worked. */
  call: ToolCall;
  memory_id: string;
  /** It names what the error was about, or does the same job another way, and so is worth showing even once. */
  evident: boolean;
}

interface CaseBase {
  id: string;
  run_id: string;
  session_id: string;
  project_id: string | null;
  memory_id: string;
  /** Its place among the invocations of its run. */
  position: number;
  at: string;
  program: string;
  /** The one invocation that it is about, without the rest of its command. */
  call: ToolCall;
}

/** A call that got to do its job, even if that was to report failing tests. */
export interface Success extends CaseBase {
  topic: null;
}

/** A call that could not do its job, with what was done about it. */
export interface Failure extends CaseBase {
  /** Failures of one topic in one project make one lesson. */
  topic: string;
  error: { cause: string; signature: string; subject?: string; line: string };
  /** It ran code that was written for the occasion, so the same call means something else next time. */
  scratch: boolean;
  fix?: Fix;
  /** The keys of the parts that were tried and left the error as it was. */
  tried: string[];
}

/** What a recorded run shows about one call. Lessons are drafted from cases, and evaluated against them. */
export type Case = Success | Failure;

/** A case with what its run knew of its surroundings, the project included. */
export type Situated<C extends Case> = C & { environment: Environment };
