import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { SECOND } from "../../core/clock.ts";
import { codeOf, HardwonError, messageOf } from "../../core/errors.ts";
import { excerpt } from "../../core/wording.ts";

const TIME_LIMIT = 20 * SECOND;
const OUTPUT_LIMIT = 64 * 1024 * 1024;

/** A repository's own settings must not make a read run a program, or fetch anything. */
const INERT = ["core.fsmonitor=false", "log.showSignature=false", "protocol.allow=never"];

/** Runs a git command that only reads, with no shell, and returns its output. */
export async function runGit(root: string, args: string[]): Promise<string> {
  const settings = INERT.flatMap((setting) => ["-c", setting]);
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...env } = process.env;
  try {
    const { stdout } = await promisify(execFile)("git", [...settings, "--literal-pathspecs", ...args], {
      cwd: root,
      env,
      timeout: TIME_LIMIT,
      maxBuffer: OUTPUT_LIMIT,
    });
    return stdout;
  } catch (error) {
    const said = (error as { stderr?: string }).stderr || messageOf(error);
    const cause = codeOf(error) === "ENOENT" ? "it is not installed" : excerpt(said, 200);
    throw new HardwonError(
      "unavailable",
      `git ${args[0]} failed: ${cause}`,
      "Check that git works in that folder.",
      {
        cause: error,
      },
    );
  }
}
