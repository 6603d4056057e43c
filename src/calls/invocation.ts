import { SHELL_TOOL, type ToolCall } from "../core/records/run.ts";

/** One program run by a shell command, or one call of any other tool, with its spelling taken out. */
export interface Invocation {
  tool: string;
  /** `pytest` for `pytest`, `python3 -m pytest` and `uv run pytest` alike. A tool's own name. */
  program: string;
  /** The words that started the program, such as `python3 -m pytest`. Empty for a script run by its path. */
  spelling: string;
  /** Unquoted, with `--name=value` as two. */
  args: string[];
  /** Environment and Make variables, or a tool's parameters. */
  settings: Record<string, string>;
  /** Where an earlier `cd` of the same command went. */
  folder?: string;
  /** Files that it redirects its output to, or that an editing tool changes. */
  writes: string[];
  /** Its exit status is not the command's: it is piped, or followed by `;` or `||`. */
  hidden: boolean;
  /** As written, without redirections. */
  words: string[];
}

export function isFlag(word: string): boolean {
  return /^--?[A-Za-z]/.test(word);
}

/** Whether a flag changes how much is printed, and never what a call does. */
export function isCosmetic(word: string): boolean {
  return /^(?:-v+|-q+|--|--verbose|--quiet|--silent|--nocapture|--(?:no-)?colou?r|--tb)$/.test(word);
}

/** Names a file or a folder, as far as its looks can tell. */
export function isPath(word: string): boolean {
  return !/\s/.test(word) && (word.includes("/") || /\.[A-Za-z]\w{0,4}$/.test(word));
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast((part) => part !== "") ?? path;
}

export function isShell({ tool }: Invocation): boolean {
  return tool === SHELL_TOOL;
}

/** The shortest call that reads as this invocation again. */
export function callOf(invocation: Invocation): ToolCall {
  if (!isShell(invocation)) return { tool: invocation.tool, input: invocation.settings };
  const { folder, words } = invocation;
  // PowerShell takes no assignment after `&&`.
  const then = words[0]?.startsWith("$env:") ? ";" : "&&";
  const move = folder === undefined ? [] : ["cd", /\s/.test(folder) ? JSON.stringify(folder) : folder, then];
  return { tool: SHELL_TOOL, input: { command: [...move, ...words].join(" ") } };
}
