import type { ChildProcess } from "node:child_process";
import crossSpawn from "cross-spawn";
import { codeOf, HardwonError, messageOf } from "../../core/errors.ts";
import type { CommandResult } from "../../core/ports/machine.ts";

const LONGEST_OUTPUT = 1_000_000;
const HAS_PROCESS_GROUPS = process.platform !== "win32";

interface Invocation {
  /** A shell line, or a program and its arguments. */
  command: string | readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  stdin?: string | undefined;
  timeout_ms: number;
  /** Stops it early. */
  signal?: AbortSignal | undefined;
  /** How many characters are kept, from the end of each stream. */
  longest_output?: number;
}

/** Runs a program to its end or its time limit, and leaves none of its children behind. */
export function runProgram({
  command,
  cwd,
  env,
  stdin = "",
  timeout_ms,
  signal,
  longest_output = LONGEST_OUTPUT,
}: Invocation): Promise<CommandResult> {
  const [program = "", ...args] = [command].flat();
  const child = crossSpawn.spawn(program, args, {
    cwd,
    env,
    shell: typeof command === "string",
    detached: HAS_PROCESS_GROUPS,
    windowsHide: true,
  });
  const result: CommandResult = { exit_code: null, timed_out: false, stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      result[stream] = (result[stream] + text).slice(-longest_output);
    });
  }
  const timer = setTimeout(() => {
    result.timed_out = child.exitCode === null;
    stop(child);
    // A child that left the process group may still hold the pipes open.
    child.stdout.destroy();
    child.stderr.destroy();
  }, timeout_ms);
  const abort = (): void => stop(child);
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);

  return new Promise<CommandResult>((resolve, reject) => {
    const fail = (cause: unknown): void => {
      const hint = "Check that it is installed and on the PATH.";
      reject(new HardwonError("unavailable", `Can't run ${program}: ${messageOf(cause)}.`, hint, { cause }));
    };
    child.on("error", fail);
    // A program is free to end without reading its input.
    child.stdin.on(
      "error",
      (error) => ["EPIPE", "EOF", "ENOTCONN"].includes(`${codeOf(error)}`) || fail(error),
    );
    child.on("exit", () => stop(child));
    child.on("close", (exit_code) => resolve({ ...result, exit_code }));
    child.stdin.end(stdin);
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  });
}

function stop(child: ChildProcess): void {
  if (child.pid === undefined) return;
  try {
    if (HAS_PROCESS_GROUPS) process.kill(-child.pid, "SIGKILL");
    else child.kill("SIGKILL");
  } catch (error) {
    // The group has already ended. macOS says EPERM when only zombies are left in it.
    if (codeOf(error) !== "ESRCH" && codeOf(error) !== "EPERM") throw error;
  }
}
