import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { decoded, type Fields, fieldsOf } from "../../core/fields.ts";
import { opencodePlugin } from "../../hosts/index.ts";
import { patience } from "./job.ts";

// OpenCode loads this into its own process, through the file that `hardwon init opencode` writes.

/** The plugin, for a Hardwon whose hook is started by `command`. */
export function pluginFor([program = "", ...args]: readonly string[]) {
  let hasWarned = false;

  function runHook(payload: Fields, seconds: number): Promise<Fields> {
    return new Promise((resolve) => {
      const hook = execFile(
        // An upgrade may have removed the Node that `init` found.
        existsSync(program) ? program : "node",
        args,
        { timeout: patience(seconds), windowsHide: true },
        (error, stdout) => {
          if (!error || hasWarned) return resolve(fieldsOf(decoded(stdout)));
          hasWarned = true;
          resolve({ systemMessage: "Hardwon's hook did not run to its end. `hardwon doctor` says why." });
        },
      );
      // A hook that has ended is reported above.
      hook.stdin?.on("error", () => undefined).end(JSON.stringify(payload));
    });
  }

  return async (input: Parameters<typeof opencodePlugin>[0]) => opencodePlugin(input, runHook);
}
