import type { CommandResult } from "../../core/ports/trial-runner.ts";
import type { CommandJudge } from "../../core/settings/gate-settings.ts";
import { inScratchFolder } from "./in-scratch-folder.ts";
import { runProgram } from "./run-program.ts";

/** What a program needs in order to start. Tokens and every other variable stay behind. */
const PASSED_ON = ["PATH", "PATHEXT", "SystemRoot", "ComSpec", "LANG"];

export function runJudge(
  { command, timeout_ms }: CommandJudge,
  stdin: string,
  folder?: string,
): Promise<CommandResult> {
  return inScratchFolder((home) => {
    const inherited = Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]]));
    const env = {
      ...inherited,
      HOME: home,
      USERPROFILE: home,
      TMPDIR: home,
      TEMP: home,
      CI: "1",
      NO_COLOR: "1",
    };
    return runProgram({ command, cwd: folder ?? home, env, stdin, timeout_ms });
  });
}
