import type { Command } from "commander";
import {
  distrustProject,
  inspectTrust,
  type ProjectTrust,
  trustProject,
} from "../../../adapters/settings/trust.ts";
import { maskDeep } from "../../../screening/index.ts";
import type { GlobalOptions } from "../global-options.ts";
import { printResult } from "../output.ts";
import { isInteractive, requirePerson } from "../terminal.ts";

interface TrustOptions extends GlobalOptions {
  revoke?: boolean;
}

export function addTrustCommand(program: Command): void {
  program
    .command("trust")
    .description("Let this project's settings file name commands and model endpoints, until it changes.")
    .option("--revoke", "take the trust back")
    .action(async (_options: unknown, command: Command) => {
      const options = command.optsWithGlobals<TrustOptions>();
      const { path, trusted } = options.revoke
        ? await distrustProject(process.cwd())
        : await askAndTrust(options);
      printResult(
        { path, trusted },
        () => `${path} is ${trusted ? "trusted as it reads now" : "not trusted"}.`,
        options,
      );
    });
}

async function askAndTrust(options: TrustOptions): Promise<ProjectTrust> {
  requirePerson("trust", options);
  const shown = await inspectTrust(process.cwd());
  console.error(`${shown.path} sets:\n${JSON.stringify(maskDeep(shown.guarded), null, 2)}`);
  const { confirm } = await import("@clack/prompts");
  const ask = isInteractive(options) && !options.yes;
  if (ask && (await confirm({ message: "Trust it?", initialValue: false })) !== true) return shown;
  return trustProject(process.cwd(), shown.digest);
}
