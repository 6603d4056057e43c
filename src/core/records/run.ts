import { fieldsOf } from "../fields.ts";
import type { Environment } from "./environment.ts";
import type { ProjectIdentity } from "./project.ts";

export const RUN_OUTCOMES = ["succeeded", "failed", "rolled_back", "reverted", "unknown"] as const;
export type RunOutcome = (typeof RUN_OUTCOMES)[number];

export const WRONG_OUTCOMES: readonly RunOutcome[] = ["failed", "rolled_back", "reverted"];

/** Whether the run's work was judged wrong. What looked like a fix in it proves nothing. */
export function wasJudgedWrong(outcome: RunOutcome | undefined): boolean {
  return outcome !== undefined && WRONG_OUTCOMES.includes(outcome);
}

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
  /** The call never ran to its own end (refused, interrupted), or its result is missing or unreadable. It proves nothing. */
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
interface MessageEvent extends EventBase {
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
interface RunFacts {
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
  /** The sessions whose history it repeats, where the host says so. */
  forked_from?: string[];
  /** Another name that a file of verdicts may know it by, such as its file's. */
  label?: string;
  /**
   * Set when no id tells this run from others: `session_id` names only its task (`task`), or was made up
   * (`nothing`). Such a run comes whole, and each event's key is a digest of all that was said and called so far.
   */
  named_by?: "task" | "nothing";
  /** The keys of what looks like an event and is none, such as a script around calls. A stored one is taken out. */
  void_keys?: string[];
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

/** What hosts call the tool that runs a command line, in lower case. */
const SHELL_TOOLS = new Set([
  ...["shell", "bash", "sh", "zsh", "powershell", "terminal", "local_shell", "container.exec"],
  ...["shell_command", "bash_command", "exec_command", "execute_bash", "execute_command", "run_command"],
  ...["run_shell_command", "run_terminal_cmd", "run_terminal_command", "run_in_terminal", "run_shell"],
  "bash_code_execution",
]);
const COMMAND_FIELDS = ["command", "cmd", "keystrokes"];
/** How shell tools are asked to run a command outside their sandbox. */
const SANDBOX_FIELDS = ["sandbox_permissions", "with_escalated_permissions", "dangerouslyDisableSandbox"];
const SHELL_PROGRAM = /(?:^|[\\/])(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd)(?:\.exe)?$/i;
const SCRIPT_FLAG = /^(?:-[il]{0,2}cl?|-command|\/c)$/i;
const WRAPPED = /^(?:\/[\w/]+\/)?(?:ba|z)?sh -lc (?:'([^']*)'|"([^"\\$`]*)"|([\w./-]+))$/;

/** A call in its plain form: any host's shell tool becomes `shell` with `{ command }`, and others stay as they are. */
export function normaliseCall(tool: string, input: unknown): ToolCall {
  const command = SHELL_TOOLS.has(tool.toLowerCase()) ? commandIn(input) : undefined;
  return command === undefined ? { tool, input: input ?? {} } : { tool: SHELL_TOOL, input: { command } };
}

/** A call as it is recorded: its plain form, with any request to leave the sandbox, since that may be what made it work. */
export function recordedCall(tool: string, input: unknown): ToolCall {
  const call = normaliseCall(tool, input);
  const leaving = Object.entries(fieldsOf(input)).filter(
    ([name, value]) => SANDBOX_FIELDS.includes(name) && (value === true || value === "require_escalated"),
  );
  if (call.tool !== SHELL_TOOL || leaving.length === 0) return call;
  return { ...call, input: { ...fieldsOf(call.input), ...Object.fromEntries(leaving) } };
}

function commandIn(input: unknown): string | undefined {
  if (typeof input === "string") return WRAPPED.exec(input.trim())?.slice(1).join("") ?? input.trim();
  if (Array.isArray(input)) return commandLine(input.map(wordOf));
  if (input === null || typeof input !== "object") return undefined;
  const field = COMMAND_FIELDS.find((name) => name in input);
  return field && commandIn((input as Record<string, unknown>)[field]);
}

/** One item of an argument list, whatever a transcript holds there. */
function wordOf(item: unknown): string {
  return typeof item === "object" ? JSON.stringify(item) : String(item);
}

/** The script that an argument list hands to a shell, or else the list as one would type it. */
function commandLine(words: string[]): string {
  const [program = ""] = words;
  if (SHELL_PROGRAM.test(program) && SCRIPT_FLAG.test(words.at(-2) ?? "")) return words.at(-1) ?? "";
  if (words.length === 1) return program;
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}

/** How a step's memory opens. Its output follows on the next line. */
export function callText({ tool, input }: ToolCall): string {
  const command = (input as { command?: unknown } | null | undefined)?.command;
  if (tool === SHELL_TOOL && typeof command === "string") return `$ ${command}`;
  return `${tool} ${typeof input === "string" ? input : JSON.stringify(input ?? {})}`;
}

/** Whether `inputIn` can read the call's input back from its text, so that the store need not keep it twice. */
export function isSpelledOut({ tool, input }: ToolCall): boolean {
  if (input === null || typeof input !== "object") return false;
  const { command, ...others } = input as Record<string, unknown>;
  return (
    tool !== SHELL_TOOL ||
    (typeof command === "string" && !command.endsWith("\n") && Object.keys(others).length === 0)
  );
}

/** `opening` is a step's memory up to its output. */
export function inputIn(tool: string, opening: string): unknown {
  return tool === SHELL_TOOL
    ? { command: opening.slice(2).replace(/\n$/, "") }
    : JSON.parse(opening.slice(tool.length));
}
