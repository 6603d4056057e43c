import type { ChildProcess } from "node:child_process";
import { constants } from "node:os";
import spawn from "cross-spawn";
import { codeOf } from "../../../core/errors.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** What shells exit with when a command can't be run, and when there is none. */
export const NOT_RUNNABLE = 126;
export const NOT_FOUND = 127;

export interface Ending {
  code: number;
  /** False if a signal ended it, or it never started. */
  finished: boolean;
}

/** Runs commands one after the other, and passes this process's signals on to whichever is running. */
export class Supervisor {
  /** The first signal that came. */
  interruption: NodeJS.Signals | undefined;
  #child: ChildProcess | undefined;
  readonly #env: NodeJS.ProcessEnv;
  readonly #stdout: number;
  /** With a group of its own, a signal reaches all that the command started. But that would cost it the terminal. */
  readonly #inOwnGroup = process.platform !== "win32" && !process.stdin.isTTY;

  constructor(env: NodeJS.ProcessEnv, stdout: number) {
    this.#env = env;
    this.#stdout = stdout;
  }

  /** Without `args`, the command is a line for the shell. */
  async run(command: string, args?: string[]): Promise<Ending> {
    const forward = (signal: NodeJS.Signals): void => this.#forward(signal);
    for (const signal of SIGNALS) process.on(signal, forward);
    try {
      return await this.#spawn(command, args);
    } finally {
      for (const signal of SIGNALS) process.off(signal, forward);
    }
  }

  #spawn(command: string, args: string[] | undefined): Promise<Ending> {
    const child = spawn(command, args ?? [], {
      env: this.#env,
      shell: args === undefined,
      detached: this.#inOwnGroup,
      stdio: ["inherit", this.#stdout, "inherit"],
    });
    this.#child = child;
    return new Promise((resolve) => {
      child.once("exit", (code, signal) =>
        resolve({ code: signal ? exitCodeFor(signal) : Number(code), finished: !signal }),
      );
      child.once("error", (error) => {
        console.error(`error: Can't run ${command} (${codeOf(error)}).`);
        resolve({ code: codeOf(error) === "ENOENT" ? NOT_FOUND : NOT_RUNNABLE, finished: false });
      });
    });
  }

  #forward(signal: NodeJS.Signals): void {
    const pid = this.#child?.pid;
    // A terminal sends Ctrl-C to the command itself, and an interactive agent lives on after it.
    if (signal === "SIGINT" && !this.#inOwnGroup) return;
    this.interruption ??= signal;
    try {
      if (pid !== undefined) process.kill(this.#inOwnGroup ? -pid : pid, signal);
    } catch (error) {
      if (codeOf(error) !== "ESRCH") throw error;
    }
  }
}

export function exitCodeFor(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}
