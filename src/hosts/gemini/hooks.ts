import { type Fields, fieldsOf, outputOf, stringOf } from "../../core/fields.ts";
import { SHELL_TOOL, type ToolCall } from "../../core/records/run.ts";
import { framedTexts } from "../../screening/index.ts";
import type { Happening, HookContract } from "../host.ts";
import { callIn } from "../nested-hooks.ts";
import { aborted, plainResult } from "../reading/result.ts";
import type { Result } from "../reading/run-builder.ts";
import { geminiResult } from "./result.ts";

const TAKES_CONTEXT = new Set(["SessionStart", "BeforeAgent", "AfterTool"]);

export const geminiHooks: HookContract = {
  advises_before_call: false,
  // The reply that it puts in the model's mouth after a summary.
  compaction_mark: '"Got it. Thanks for the additional context!"',
  read: (payload) => ({
    happening: happeningIn(payload),
    session_id: stringOf(payload.session_id),
    cwd: stringOf(payload.cwd),
    transcript: stringOf(payload.transcript_path),
    can_advise: TAKES_CONTEXT.has(stringOf(payload.hook_event_name) ?? ""),
  }),
  write({ hook_event_name: hookEventName }, { context, denial, notice }) {
    if (!context && !denial && !notice) return {};
    const said = denial
      ? { decision: "deny", reason: denial }
      : context && { hookSpecificOutput: { hookEventName, additionalContext: withKey(context) } };
    return { stdout: { systemMessage: notice, ...said } };
  },
};

const KEY =
  "In the text above, &lt; stands for the less-than sign and &gt; for the greater-than sign. Commands need the signs themselves.";

/** Gemini escapes every angle bracket in a hook's context, so that `numpy<2` arrives as `numpy&lt;2`. */
function withKey(context: string): string {
  return framedTexts(context).some((text) => /[<>]/.test(text)) ? `${context}\n${KEY}` : context;
}

function happeningIn(payload: Fields): Happening | undefined {
  const call = callIn(payload);
  switch (payload.hook_event_name) {
    case "SessionStart":
      return { type: "context_start" };
    case "BeforeAgent":
      return { type: "prompt", text: stringOf(payload.prompt) ?? "" };
    case "BeforeTool":
      return call && { type: "before_call", call };
    case "AfterTool":
      return (
        call && { type: "after_call", call, id: undefined, result: resultOf(call, payload.tool_response) }
      );
    // An automatic one is announced before every request, whether or not it follows.
    case "PreCompress":
      return payload.trigger === "auto" ? undefined : { type: "compaction" };
    case "AfterAgent":
      return { type: "turn_end", text: stringOf(payload.prompt_response) ?? "" };
    default:
      return undefined;
  }
}

function resultOf({ tool }: ToolCall, response: unknown): Result {
  const { llmContent, returnDisplay, error } = fieldsOf(response);
  const text = stringOf(response, outputOf(llmContent), fieldsOf(error).message, error, returnDisplay) ?? "";
  const result = geminiResult(tool, text, error ? "error" : undefined);
  // A hook may get a command's bare output. That can show a failure, but not a success.
  if (!result) return plainResult(tool, text).ok ? aborted(text) : plainResult(tool, text);
  const isRead = tool !== SHELL_TOOL || result.exit_code !== undefined || result.aborted;
  return isRead ? result : plainResult(tool, result.output, !result.ok);
}
