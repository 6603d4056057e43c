import {
  distrustProject,
  inspectTrust,
  type ProjectTrust,
  trustProject,
} from "../../../adapters/settings/trust.ts";
import { maskDeep } from "../../../screening/index.ts";
import type { GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import { isInteractive, requirePerson } from "../terminal.ts";

interface TrustOptions extends GlobalOptions {
  revoke?: boolean;
}

export async function runTrust(options: TrustOptions): Promise<void> {
  const { path, trusted } = options.revoke
    ? await distrustProject(process.cwd())
    : await askAndTrust(options);
  printResult(
    { path, trusted },
    () => `${path} is ${trusted ? "trusted as it reads now" : "not trusted"}.`,
    options,
  );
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
