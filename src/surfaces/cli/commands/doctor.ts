import type { Command } from "commander";
import { renderChecks } from "../../../operations/contracts/store.ts";
import type { GlobalOptions } from "../global-options.ts";
import { FAILURE, printResult } from "../output.ts";

export function addDoctorCommand(program: Command): void {
  program
    .command("doctor")
    .description(
      "Prove that a write, a recall, each model and each agent's hooks work, and say how to mend what doesn't.",
    )
    .action(async (_options: unknown, command: Command) => {
      const options = command.optsWithGlobals<GlobalOptions>();
      const { examine } = await import("../setup/examine.ts");
      const checks = await examine(options);
      const ok = checks.every((check) => check.ok);
      printResult({ ok, checks }, () => renderChecks({ checks }), options);
      if (!ok) process.exitCode = FAILURE;
    });
}
