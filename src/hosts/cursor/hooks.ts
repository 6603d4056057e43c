import { decoded, type Fields, outputOf, stringOf } from "../../core/fields.ts";
import { normaliseCall, type ToolCall } from "../../core/records/run.ts";
import { claudeResult } from "../claude-code/result.ts";
import type { Happening, HookContract } from "../host.ts";
import { callIn } from "../nested-hooks.ts";
import { aborted, plainResult } from "../reading/result.ts";
import type { Result } from "../reading/run-builder.ts";

const TAKES_CONTEXT = new Set(["sessionStart", "postToolUse", "postToolUseFailure"]);

export const cursorHooks: HookContract = {
  advises_before_call: false,
  read: (payload) => ({
    happening: happeningIn(payload),
    session_id: stringOf(payload.conversation_id, payload.session_id),
    cwd: folderIn(payload.cwd, payload.workspace_roots),
    transcript: undefined,
    can_advise: TAKES_CONTEXT.has(stringOf(payload.hook_event_name) ?? ""),
  }),
  // Cursor may block a call whose hook prints no JSON, and has no field for a message to the user but a denial's.
  write: ({ hook_event_name }, { context, denial, notice }) => ({
    stderr: notice,
    stdout: {
      ...(hook_event_name === "beforeSubmitPrompt" && { continue: true }),
      ...(denial && { permission: "deny", user_message: denial, agent_message: denial }),
      ...(context && { additional_context: context }),
    },
  }),
};

/** A user's hooks run in ~/.cursor, so only the event tells the folder. On Windows a root is written /c:/…. */
function folderIn(...fields: unknown[]): string | undefined {
  return stringOf(...fields.flat())?.replace(/^\/(?=[a-z]:)/i, "");
}

function happeningIn(payload: Fields): Happening | undefined {
  const call = callIn({
    ...payload,
    cwd: folderIn(payload.workspace_roots, payload.cwd),
    tool_input: decoded(payload.tool_input),
  });
  switch (payload.hook_event_name) {
    case "sessionStart":
      return { type: "context_start" };
    case "beforeSubmitPrompt":
      return { type: "prompt", text: stringOf(payload.prompt) ?? "" };
    case "preToolUse":
      return call && { type: "before_call", call };
    case "beforeShellExecution":
      return { type: "before_call", call: normaliseCall("shell", payload.command) };
    case "postToolUse":
    case "postToolUseFailure":
      return (
        call && {
          type: "after_call",
          call,
          id: stringOf(payload.tool_use_id),
          result: resultOf(call, payload),
        }
      );
    case "afterAgentResponse":
      return { type: "reply", text: stringOf(payload.text) ?? "" };
    case "preCompact":
      return { type: "compaction" };
    case "stop":
      return { type: "turn_end", text: "" };
    default:
      return undefined;
  }
}

function resultOf({ tool }: ToolCall, payload: Fields): Result {
  if (payload.hook_event_name === "postToolUse") return plainResult(tool, outputOf(payload.tool_output));
  const message = outputOf(payload.error_message);
  const ranToItsEnd = payload.is_interrupt !== true && (payload.failure_type ?? "error") === "error";
  if (!ranToItsEnd) return aborted(message);
  const result = claudeResult(tool, message, true);
  return result.exit_code === undefined ? plainResult(tool, message, true) : result;
}
