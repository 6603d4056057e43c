import type { Command } from "commander";
import type { CheckOptions } from "../exchange/run-check.ts";

export function addCheckCommand(program: Command): void {
  program
    .command("check")
    .description(
      "List released lessons whose conditions or files no longer hold here. Exits 1 if there are any.",
    )
    .argument("[file]", "a lessons file to check, in place of the store")
    .option("--cwd <folder>", "the checkout (default: this folder)")
    .option("--project <name>", "whose lessons (default: the checkout's project)")
    .action(async (file: string | undefined, _options: unknown, command: Command) => {
      const { runCheck } = await import("../exchange/run-check.ts");
      await runCheck(file, command.optsWithGlobals<CheckOptions>());
    });
}
