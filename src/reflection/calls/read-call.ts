import { SHELL_TOOL, type ToolCall } from "../../core/records/run.ts";
import { wordOf } from "../../core/records/tool-call.ts";
import { type Invocation, isFlag } from "./invocation.ts";
import { launch } from "./launch.ts";
import { type ShellWord, simpleCommands } from "./simple-commands.ts";

const SHELL_TOOLS =
  /^(?:shell|bash|sh|zsh|terminal|local_shell|shell_command|exec_command|execute_bash|run_shell_command|run_terminal_cmd)$/i;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
/** Wrappers that change nothing about whether a call can work. */
const WRAPPERS = new Set(["env", "time", "timeout", "nice", "nohup", "exec", "stdbuf"]);
const LONGEST_VALUE = 200;
const MOST_SETTINGS = 40;

/** What a call runs, in order: each program of a shell command, or the one tool. Never throws. */
export function readCall({ tool, input }: ToolCall): Invocation[] {
  return SHELL_TOOLS.test(tool) ? readCommand(commandIn(input) ?? "") : [toolInvocation(tool, input)];
}

export function readCommand(command: string): Invocation[] {
  const invocations: Invocation[] = [];
  const exported: ShellWord[] = [];
  let folder: string | undefined;
  for (const { words, writes, hidden } of simpleCommands(command)) {
    const start = programIndex(words);
    const assigned = words.slice(0, start).filter(({ value }) => ASSIGNMENT.test(value));
    const rest = words.slice(start);
    const invocation = {
      ...shellInvocation([...exported.slice(-MOST_SETTINGS), ...assigned], rest),
      folder,
      writes,
      hidden,
    };
    const { program, args } = invocation;
    const script = program === "sh" && /^-l?c$/.test(args[0] ?? "") ? rest.at(1 - args.length) : undefined;
    if (script && args.length > 1) {
      invocations.push(
        ...readCommand(script.value).map((inner) => ({ ...inner, hidden: hidden || inner.hidden })),
      );
      continue;
    }
    if (program === "cd") folder = args[0];
    if (program === "export") exported.push(...rest.filter(({ value }) => ASSIGNMENT.test(value)));
    if (rest.length > 0 || writes.length > 0) invocations.push(invocation);
  }
  return invocations;
}

function commandIn(input: unknown): string | undefined {
  if (typeof input === "string") return input;
  const { command, cmd } = (input ?? {}) as { command?: unknown; cmd?: unknown };
  const given = command ?? cmd;
  if (Array.isArray(given)) return given.map((word) => quoted(wordOf(word))).join(" ");
  return typeof given === "string" ? given : undefined;
}

function quoted(word: string): string {
  return /^[\w./=:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The first word past assignments, wrappers and the wrappers' own options. */
function programIndex(words: readonly ShellWord[]): number {
  const index = words.findIndex(
    ({ value }, at) =>
      !ASSIGNMENT.test(value) && !WRAPPERS.has(value) && !(at > 0 && /^(?:-|[\d.]+[smh]?$)/.test(value)),
  );
  return index < 0 ? words.length : index;
}

function shellInvocation(assigned: ShellWord[], words: ShellWord[]): Omit<Invocation, "writes" | "hidden"> {
  const { program, spelling, args } = launch(words.map(({ value }) => value.slice(0, LONGEST_VALUE)));
  const isVariable = (arg: string): boolean =>
    (program === "make" || program === "export") && ASSIGNMENT.test(arg);
  const variables = [...assigned.map(({ value }) => value), ...args.filter(isVariable)];
  return {
    tool: SHELL_TOOL,
    program,
    spelling,
    args: args
      .filter((arg) => !isVariable(arg))
      .flatMap(splitOption)
      .map((arg) => arg.replace(/^\.\/(?=\w)/, "")),
    settings: Object.fromEntries(variables.map(splitAtEquals)),
    words: [...assigned, ...words].map(({ text, value }) =>
      text.length > LONGEST_VALUE ? quoted(value.slice(0, LONGEST_VALUE).toWellFormed()) : text,
    ),
  };
}

function splitOption(arg: string): string[] {
  return isFlag(arg) && arg.startsWith("--") && arg.includes("=") ? splitAtEquals(arg) : [arg];
}

function splitAtEquals(text: string): [string, string] {
  const at = text.indexOf("=");
  return [text.slice(0, at), text.slice(at + 1)];
}

export function toolInvocation(tool: string, input: unknown): Invocation {
  const settings = Object.fromEntries(parameters(input, "").slice(0, MOST_SETTINGS));
  const file = settings.file_path ?? settings.path;
  return {
    tool,
    program: tool,
    spelling: tool,
    args: [],
    settings,
    writes: file ? [file] : [],
    hidden: false,
    words: [],
  };
}

/** Nested objects become dotted names. */
function parameters(value: unknown, name: string): [string, string][] {
  if (value === undefined || value === null) return [];
  if (typeof value === "object" && !Array.isArray(value)) {
    return Object.entries(value).flatMap(([key, item]) => parameters(item, name ? `${name}.${key}` : key));
  }
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return [[name || "input", text.slice(0, LONGEST_VALUE).toWellFormed()]];
}
