import { fieldsOf, stringOf } from "../../core/fields.ts";
import { SHELL_TOOL } from "../../core/records/run.ts";
import { nestedHooks } from "../nested-hooks.ts";
import { judgedByOutput } from "./result.ts";

/** Codex tells a hook neither a command's exit code nor its folder. Its transcript supplies both later. */
export const codexHooks = nestedHooks((call, { tool_response }) => {
  const { running, ...result } = judgedByOutput(
    call,
    call.tool === SHELL_TOOL ? printed(tool_response) : tool_response,
  );
  return result;
});

/** What a command printed, where that comes in an object with no word of how it ended. */
function printed(response: unknown): unknown {
  const { stdout, stderr, output, ...others } = fieldsOf(response);
  const streams = [stdout, stderr, output].flatMap((stream) => stringOf(stream) ?? []);
  return streams.length > 0 && Object.keys(others).length === 0 ? streams.join("\n") : response;
}
