import { SHELL_TOOL, type ToolCall } from "./run.ts";

/** What hosts call the tool that runs a command line, in lower case. */
const SHELL_TOOLS = new Set([
  ...["shell", "bash", "sh", "zsh", "powershell", "terminal", "local_shell", "container.exec"],
  ...["shell_command", "bash_command", "exec_command", "execute_bash", "execute_command", "run_command"],
  ...["run_shell_command", "run_terminal_cmd", "run_terminal_command", "run_in_terminal", "run_shell"],
]);
const COMMAND_FIELDS = ["command", "cmd", "keystrokes"];
const SHELL_PROGRAM = /(?:^|[\\/])(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd)(?:\.exe)?$/i;
const SCRIPT_FLAG = /^(?:-[il]{0,2}cl?|-command|\/c)$/i;
const WRAPPED = /^(?:\/[\w/]+\/)?(?:ba|z)?sh -lc (?:'([^']*)'|"([^"\\$`]*)"|([\w./-]+))$/;

/** A call as it is recorded: any host's shell tool becomes `shell` with `{ command }`, and others stay as they are. */
export function normaliseCall(tool: string, input: unknown): ToolCall {
  const command = SHELL_TOOLS.has(tool.toLowerCase()) ? commandIn(input) : undefined;
  return command === undefined ? { tool, input: input ?? {} } : { tool: SHELL_TOOL, input: { command } };
}

function commandIn(input: unknown): string | undefined {
  if (typeof input === "string") return WRAPPED.exec(input.trim())?.slice(1).join("") ?? input.trim();
  if (Array.isArray(input)) return commandLine(input.map(wordOf));
  if (input === null || typeof input !== "object") return undefined;
  const field = COMMAND_FIELDS.find((name) => name in input);
  return field && commandIn((input as Record<string, unknown>)[field]);
}

/** One item of an argument list, whatever a transcript holds there. */
export function wordOf(item: unknown): string {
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
