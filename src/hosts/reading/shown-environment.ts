import type { Environment } from "../../core/records/environment.ts";
import { SHELL_TOOL, type Step } from "../../core/records/run.ts";

/** For each runtime, the command that asks for its version and the line that answers. */
const VERSION_QUERIES: [runtime: string, command: RegExp, answer: RegExp][] = [
  ["python", /\bpython3? (?:--version|-V)\b/, /^Python (\d+\.\d+\.\d+)/m],
  ["node", /\bnode (?:--version|-v)\b/, /^v(\d+\.\d+\.\d+)\s*$/m],
  ["rust", /\brustc (?:--version|-V)\b/, /^rustc (\d+\.\d+\.\d+)/m],
  ["go", /\bgo version\b/, /^go version go(\d+\.\d+(?:\.\d+)?)/m],
  ["ruby", /\bruby (?:--version|-v)\b/, /^ruby (\d+\.\d+\.\d+)/m],
  ["java", /\bjava --?version\b/, /^(?:openjdk|java) (?:version ")?(\d+(?:\.\d+){0,2})/m],
  ["python", /\bpytest\b/, /^platform \w+ -- Python (\d+\.\d+\.\d+)/m],
  ["node", /\b(?:node|npm|npx|pnpm|yarn)\b/, /^Node\.js v(\d+\.\d+\.\d+)\s*$/m],
];
const PYTHON_IN_TRACEBACK = /^ {2}File "[^"\n]{0,200}\/lib\/python(\d\.\d+)\//m;

const SYSTEMS: [os: string, sign: RegExp][] = [
  ["macos", /^(?:\/Users\/|\/private\/|\/Volumes\/|Darwin\b)/],
  ["windows", /^(?:[A-Za-z]:[\\/]|Windows\b)/],
  ["linux", /^(?:\/home\/|\/root(?:\/|$)|\/mnt\/|Linux\b)/],
];

/** The operating system, where a working folder gives it away. */
export function environmentOfFolder(folder: string): Environment {
  const os = SYSTEMS.find(([, sign]) => sign.test(folder))?.[0];
  return os === undefined ? {} : { os };
}

/** The operating system and architecture in a line such as `uname -a` prints. */
export function environmentOfSystem(line: string): Environment {
  const arch = /\b(?:x86_64|amd64)\b/i.test(line) ? "x64" : /\b(?:arm64|aarch64)\b/i.test(line) && "arm64";
  return { ...environmentOfFolder(line.trim()), ...(arch && { arch }) };
}

/** What a command's output shows of the place where it ran. */
export function environmentShownBy({ tool, input, output }: Step, known: Environment): Environment {
  const command = (input as { command?: unknown } | null)?.command;
  if (tool !== SHELL_TOOL || typeof command !== "string") return {};
  const shown: Environment = /^uname\b/.test(command) ? environmentOfSystem(output) : {};
  for (const [runtime, query, answer] of VERSION_QUERIES) {
    const version = query.test(command) && answer.exec(output)?.[1];
    if (version) shown[`runtime.${runtime}`] ??= version;
  }
  const python =
    known["runtime.python"] === undefined &&
    /\bpython/.test(command) &&
    PYTHON_IN_TRACEBACK.exec(output)?.[1];
  return python ? { "runtime.python": python, ...shown } : shown;
}
