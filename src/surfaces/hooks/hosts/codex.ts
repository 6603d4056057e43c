import { codexResult } from "../../../adapters/transcripts/results/codex-result.ts";
import { SHELL_TOOL } from "../../../core/records/run.ts";
import { readStep } from "../../../experience/briefing/read-step.ts";
import { knownErrors, linesOf } from "../../../reflection/errors/diagnose.ts";
import { nestedHooks } from "./nested-hooks.ts";

/** Codex often gives a command's output with no exit code. The output decides then, until its transcript says more. */
export const codex = nestedHooks((call, { tool_response }) => {
  const { running, ...result } = codexResult(call.tool, tool_response);
  if (call.tool !== SHELL_TOOL || result.exit_code !== undefined || result.aborted) return result;
  const onlyLooks = readStep({ ...call, ...result }).jobs.length === 0;
  return { ...result, ok: result.ok && (onlyLooks || knownErrors(linesOf(result.output)).length === 0) };
});
