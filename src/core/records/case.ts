import type { Environment } from "./environment.ts";
import type { CallPattern } from "./lesson-content.ts";
import type { RunOutcome, ToolCall } from "./run.ts";

/** Why a call could not do its job. `other` is an error that no rule knows. */
export type Cause =
  | "missing_tool"
  | "missing_module"
  | "missing_file"
  | "missing_variable"
  | "usage"
  | "module_system"
  | "set_up"
  | "passing"
  | "other";

/** An error that may teach something. */
export interface Diagnosis {
  cause: Cause;
  /** The same wherever and whenever this error occurs, and different for a different one. */
  signature: string;
  /** What it says is missing or wrong: a program, a module, a flag. */
  subject?: string;
  /** The line that says so, verbatim. */
  line: string;
}

/** One thing that was done differently on the way from an error to a success. */
export interface FixPart {
  /** `add` or `drop` an option or a setting, `respell` the call, `use` another program, or `prepare` first. */
  kind: "add" | "drop" | "respell" | "use" | "prepare";
  /** The same whenever the same thing is done, whatever values it is done with. */
  key: string;
  /** As it was written. */
  text: string;
  /** The error names it, or it does the failed call's job another way. */
  evident: boolean;
  /** For a preparing step, where it is recorded, its call, and the file that it writes. */
  memory_id?: string;
  call?: ToolCall;
  file?: string;
  /** The calls that do it. None can be told for a `drop`. */
  pattern?: CallPattern;
}

export interface Fix {
  parts: FixPart[];
  /** The call that then worked. */
  call: ToolCall;
  memory_id: string;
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
  error: Diagnosis;
  /** It came with failed tests or a compiler's errors, or may be one, so the code may be to blame and not the call. */
  amid_faults: boolean;
  /** It ran code that was written for the occasion, so the same call means something else next time. */
  scratch: boolean;
  fix?: Fix;
  /** The keys of the parts that were tried and left the error as it was, each also with its value. */
  tried: string[];
}

/** What a recorded run shows about one call. Lessons are drafted from cases, and evaluated against them. */
export type Case = Success | Failure;

/** The judgement on a whole run, filed with those on the same class of task, or on the same approach. */
export interface Verdict extends Omit<CaseBase, "position" | "program" | "call"> {
  /** `task:…` or `approach:…`. Verdicts on one subject make its lessons. */
  subject: string;
  outcome: RunOutcome;
  /** The terms of the task or the approach, by which later runs find their subject. */
  terms: string[];
  /** What the run's steps did, such as `npm build`. */
  jobs: string[];
}

/** A case with what its run knew of its surroundings, the project included, and with how the run was judged. */
export type Situated<C extends Case> = C & { environment: Environment; outcome?: RunOutcome };
