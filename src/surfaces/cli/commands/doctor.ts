import { renderChecks } from "../../../operations/contracts/store.ts";
import type { GlobalOptions } from "../options.ts";
import { FAILURE, printResult } from "../output.ts";
import { examine } from "../setup/examine.ts";

export async function runDoctor(options: GlobalOptions): Promise<void> {
  const checks = await examine(options);
  const ok = checks.every((check) => check.ok);
  printResult({ ok, checks }, () => renderChecks({ checks }), options);
  if (!ok) process.exitCode = FAILURE;
}
