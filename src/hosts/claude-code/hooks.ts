import { type Fields, fieldsOf, integerOf, outputOf, stringOf } from "../../core/fields.ts";
import { SHELL_TOOL, type ToolCall } from "../../core/records/run.ts";
import type { HookContract } from "../host.ts";
import { nestedHooks } from "../nested-hooks.ts";
import { aborted, exited } from "../reading/result.ts";
import type { Result } from "../reading/run-builder.ts";
import { claudeResult } from "./result.ts";

const contract = nestedHooks(resultOf);

/** Cursor also runs Claude Code's hooks, beside its own. There these do nothing, in the JSON that Cursor insists on. */
export const claudeHooks: HookContract = {
  ...contract,
  read: (payload) => ({
    ...contract.read(payload),
    ...("cursor_version" in payload && { happening: undefined }),
  }),
  write: (payload, answer) =>
    "cursor_version" in payload ? { stdout: {} } : contract.write(payload, answer),
};

function resultOf(
  { tool }: ToolCall,
  { hook_event_name, error, is_interrupt, tool_response }: Fields,
): Result {
  if (hook_event_name === "PostToolUseFailure") {
    return is_interrupt === true ? aborted(outputOf(error)) : claudeResult(tool, outputOf(error), true);
  }
  const response = fieldsOf(tool_response);
  // An edit's response repeats the whole file.
  if (tool !== SHELL_TOOL) return { output: "filePath" in response ? "" : outputOf(tool_response), ok: true };
  const output =
    stringOf(tool_response) ?? [response.stdout, response.stderr].map(outputOf).filter(Boolean).join("\n");
  if (response.interrupted === true) return aborted(output);
  if (response.backgroundTaskId !== undefined) return { output, ok: true, aborted: true };
  // This event is sent for successes only, and names no exit code.
  return exited(integerOf(response.exit_code, response.exitCode) ?? 0, output);
}
