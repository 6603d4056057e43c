import { type Command, parse, type SyntaxNode } from "unbash";
import { fieldsOf, stringOf } from "../core/fields.ts";
import { onceEach } from "../core/once-each.ts";
import { normaliseCall, SHELL_TOOL, type ToolCall } from "../core/records/run.ts";
import { baseName, type Invocation, isFlag } from "./invocation.ts";
import { fromPowerShell, programOfCmdlet } from "./powershell.ts";

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
/** Wrappers that change nothing about whether a call can work. */
const WRAPPERS = new Set(["env", "time", "timeout", "nice", "nohup", "exec", "stdbuf"]);
const LONGEST_VALUE = 200;
const MOST_SETTINGS = 40;

/** What a call runs, in order: each program of a shell command, or the one tool. Never throws. */
export function readCall(call: ToolCall): Invocation[] {
  return [...invocationsOf(call)];
}

/** Cases, diagnostics, precedents and the harm check all ask about the same step. */
const invocationsOf = onceEach((call: ToolCall): Invocation[] => {
  const { tool, input } = normaliseCall(call.tool, call.input);
  if (tool !== SHELL_TOOL) return [toolInvocation(tool, call.input)];
  return readCommand(stringOf(fieldsOf(input).command) ?? "");
});

export function readCommand(command: string): Invocation[] {
  const invocations: Invocation[] = [];
  const exported: ShellWord[] = [];
  let folder: string | undefined;
  for (const { words, writes, hidden } of simpleCommands(command)) {
    const start = programIndex(words);
    const assigned = words.slice(0, start).filter(({ value }) => ASSIGNMENT.test(value));
    const rest = words.slice(start);
    const invocation = {
      folder,
      writes,
      hidden,
      ...shellInvocation([...exported.slice(-MOST_SETTINGS), ...assigned], rest),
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
  const { program, spelling, args } = launch(
    words.map(({ value }) => value.slice(0, LONGEST_VALUE)),
    words.map(({ text, value, isRewritten }) => (isRewritten ? text : value).slice(0, LONGEST_VALUE)),
  );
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
    words: [...assigned, ...words]
      .filter(({ text }) => text !== "")
      .map(({ text, value }) =>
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
  const file = settings.file_path ?? settings.filePath ?? settings.path;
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

interface ShellWord {
  /** As written, quotes included. */
  text: string;
  value: string;
  /** It is PowerShell's, and `value` is what a POSIX shell would call it. */
  isRewritten?: boolean;
}

/** A program with its arguments, as the shell's grammar has it. Leading assignments are among the words. */
export interface SimpleCommand {
  words: ShellWord[];
  writes: string[];
  hidden: boolean;
}

const WRITING = new Set([">", ">>", ">|", "&>", "&>>"]);

/** The simple commands of a script, in order. Here-documents and quoted text are data, and give none. */
export function simpleCommands(script: string): SimpleCommand[] {
  // Outside quotes, a backtick at the end of a line continues it in PowerShell.
  const joined = script.replace(/'[^']*'|"[^"]*"|\\.|( `\r?\n)/g, (found, continues) =>
    continues ? " " : found,
  );
  const { script: posix, written } = fromPowerShell(joined);
  return within(parse(posix), false).map((command) => ({
    ...command,
    words: command.words.map(({ text, value }) => ({
      text: written.get(text) ?? text,
      value,
      isRewritten: written.has(text),
    })),
  }));
}

function within(node: SyntaxNode, hidden: boolean): SimpleCommand[] {
  switch (node.type) {
    case "Command":
      return [simpleCommand(node, hidden)];
    case "Script":
    case "CompoundList":
    case "Pipeline":
      return node.commands.flatMap((part, index) => within(part, hidden || index < node.commands.length - 1));
    case "AndOr":
      return node.commands.flatMap((part, index) =>
        within(part, hidden || node.operators.includes("||", index)),
      );
    case "Statement":
      return within(node.command, hidden || node.background === true);
    case "Redirected":
      return within(node.command, hidden);
    case "Subshell":
    case "BraceGroup":
      return within(node.body, hidden);
    case "For":
    case "While":
      return within(node.body, true);
    case "If":
      return [node.clause, node.then, node.else].flatMap((part) => (part ? within(part, true) : []));
    default:
      return [];
  }
}

function simpleCommand(command: Command, hidden: boolean): SimpleCommand {
  const assignments = command.prefix.filter((part) => part.type === "Assignment");
  const words = [...assignments, ...(command.name ? [command.name] : []), ...command.args].map((word) => {
    if (word.type === "Word") return { text: word.text, value: word.value };
    return {
      text: word.text,
      value: word.value.type === "Word" ? `${word.name}=${word.value.value}` : word.text,
    };
  });
  const writes = command.redirects.flatMap((redirect) =>
    redirect.type === "Redirect" && WRITING.has(redirect.operator) && redirect.target
      ? [redirect.target.value]
      : [],
  );
  return { words, writes: writes.filter((path) => !/^(?:\/dev\/|\$null$)/.test(path)), hidden };
}

/** What a list of words really starts. */
interface Launch {
  program: string;
  spelling: string;
  args: string[];
}

/** Programs that only find or host another one. */
const LAUNCHERS = [
  ...["sudo", "npx", "bunx", "pnpx", "uvx", "xvfb-run", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx"],
  ...["npm exec", "uv run", "poetry run", "pipenv run", "pdm run", "hatch run", "pipx run", "bundle exec"],
].map((launcher) => launcher.split(" "));

/** A launcher's options whose value is the next word, as in `uv run --package api pytest`. */
const LAUNCHERS_VALUE =
  /^(?:-p|--(?:package|project|directory|extra|(?:only-)?group|python|with|from|env-file))$/;

const INTERPRETERS: Record<string, string> = { py: "python", sh: "sh", js: "node", mjs: "node", rb: "ruby" };
const SYNONYMS = new Map(
  Object.entries({ "py.test": "pytest", py: "python", nodejs: "node", bash: "sh", zsh: "sh" }),
);
const NODE_MANAGERS = new Set(["npm", "pnpm", "yarn", "bun"]);
const NODE_SHORTHANDS = new Map(Object.entries({ i: "install", t: "test", "run-script": "run" }));

/** Sees through launchers, interpreters' `-m`, install folders and version suffixes. */
function launch(words: readonly string[], shown: readonly string[]): Launch {
  const start = afterLaunchers(words);
  const [executable = "", ...args] = words.slice(start);
  const spelled = (length: number): string => shown.slice(0, start + length).join(" ");
  const program = programName(executable);
  // On Windows a virtual environment is entered by running its script.
  if (/\/Scripts\/activate(?:\.ps1|\.bat)?$/i.test(executable))
    return { program: "source", spelling: spelled(0), args: [executable] };

  const moduleAt = program === "python" ? args.indexOf("-m") : -1;
  const module = args[moduleAt + 1];
  if (moduleAt >= 0 && module !== undefined && args.slice(0, moduleAt).every(isFlag)) {
    return { program: module, spelling: spelled(moduleAt + 3), args: args.slice(moduleAt + 2) };
  }
  const interpreter = INTERPRETERS[/\.(py|sh|m?js|rb)$/.exec(executable)?.[1] ?? ""];
  if (interpreter) return { program: interpreter, spelling: spelled(0), args: [executable, ...args] };
  return { program, spelling: spelled(1), args: NODE_MANAGERS.has(program) ? inFull(args) : args };
}

function afterLaunchers(words: readonly string[]): number {
  let start = 0;
  for (;;) {
    const launcher = LAUNCHERS.find((parts) => parts.every((part, index) => words[start + index] === part));
    if (!launcher) return start;
    const next = words.findIndex(
      (word, index) =>
        index >= start + launcher.length &&
        !word.startsWith("-") &&
        !LAUNCHERS_VALUE.test(words[index - 1] ?? ""),
    );
    if (next < 0) return start;
    start = next;
  }
}

/** A project's own script keeps its path, so that `bin/test` is not the shell's `test`. */
function programName(executable: string): string {
  const installed = /^(?:[/~$]|[A-Za-z]:)|(?:env|node_modules|vendor)\/(?:\.?bin|Scripts)\//.test(executable);
  const name = (installed ? baseName(executable) : executable.replace(/^\.\//, "")).replace(
    /\.(?:exe|cmd|bat)$/i,
    "",
  );
  if (name === "test" && name !== executable) return executable.replace(/^.*\/(?=[^/]+\/test$)/, "");
  const unversioned = name.replace(/^(python|pip)[\d.]+$/, "$1");
  return SYNONYMS.get(unversioned) ?? programOfCmdlet(unversioned) ?? unversioned;
}

/** `npm t`, `npm test` and `npm run test` are one call. */
function inFull([first, ...rest]: string[]): string[] {
  if (first === undefined) return [];
  const verb = NODE_SHORTHANDS.get(first) ?? first;
  return verb === "run" && rest.length > 0 ? rest : [verb, ...rest];
}
