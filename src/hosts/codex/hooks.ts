import { classifyError } from "../../calls/index.ts";
import { fieldsOf, stringOf } from "../../core/fields.ts";
import { SHELL_TOOL } from "../../core/records/run.ts";
import { readStep } from "../../gate/index.ts";
import { nestedHooks } from "../nested-hooks.ts";
import { codexResult } from "./result.ts";

/** Codex often gives a command's output with no exit code. The output decides then, until its transcript says more. */
export const codexHooks = nestedHooks((call, { tool_response }) => {
  const { running, ...result } = codexResult(
    call.tool,
    call.tool === SHELL_TOOL ? printed(tool_response) : tool_response,
  );
  if (call.tool !== SHELL_TOOL || result.exit_code !== undefined || result.aborted) return result;
  const onlyLooks = readStep({ ...call, ...result }).jobs.length === 0;
  return { ...result, ok: result.ok && (onlyLooks || classifyError(result.output).known().length === 0) };
});

/** What a command printed, where that comes in an object with no word of how it ended. */
function printed(response: unknown): unknown {
  const { stdout, stderr, output, ...others } = fieldsOf(response);
  const streams = [stdout, stderr, output].flatMap((stream) => stringOf(stream) ?? []);
  return streams.length > 0 && Object.keys(others).length === 0 ? streams.join("\n") : response;
}
