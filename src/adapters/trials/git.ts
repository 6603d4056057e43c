import { devNull } from "node:os";
import { MINUTE } from "../../core/clock.ts";
import { HardwonError } from "../../core/errors.ts";
import type { CommandResult } from "../../core/ports/trial-runner.ts";
import { runProgram } from "./run-program.ts";

const TIME_LIMIT = 10 * MINUTE;

/** Inside a git hook these point at the user's own repository and index. */
const LOCATION_VARIABLE = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

export interface GitOptions {
  stdin?: string;
  env?: NodeJS.ProcessEnv;
}

/** Runs git with the repository's hooks switched off. */
export function tryGit(
  cwd: string,
  args: readonly string[],
  { stdin, env }: GitOptions = {},
): Promise<CommandResult> {
  const inherited = Object.entries(process.env).filter(([name]) => !LOCATION_VARIABLE.test(name));
  return runProgram({
    command: ["git", "-C", cwd, "-c", `core.hooksPath=${devNull}`, "-c", "core.fsmonitor=false", ...args],
    cwd: process.cwd(),
    env: { ...Object.fromEntries(inherited), ...env },
    stdin,
    timeout_ms: TIME_LIMIT,
  });
}

/** What git printed. Throws `unavailable` if it failed. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  const { exit_code, stdout, stderr } = await tryGit(cwd, args, options);
  if (exit_code === 0) return stdout.trim();
  throw new HardwonError(
    "unavailable",
    `git ${args[0]} failed in ${cwd}: ${stderr.trim()}`,
    "Check the repository, and try again.",
  );
}
