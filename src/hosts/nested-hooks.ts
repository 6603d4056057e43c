import { type Fields, stringOf } from "../core/fields.ts";
import type { ToolCall } from "../core/records/run.ts";
import type { Answer, Happening, HookContract, InstalledEvent } from "./host.ts";
import { callInFolder } from "./reading/call-in-folder.ts";
import type { Result } from "./reading/run-builder.ts";

/** `Stop` takes context too, but that makes the turn go on. */
const TAKES_CONTEXT = new Set([
  ...["SessionStart", "SubagentStart", "UserPromptSubmit"],
  ...["PreToolUse", "PostToolUse", "PostToolUseFailure"],
]);

/** The contract that several hosts share, but for how each tells a call's result. */
export function nestedHooks(resultOf: (call: ToolCall, payload: Fields) => Result): HookContract {
  function happeningIn(payload: Fields): Happening | undefined {
    const call = callIn(payload);
    switch (payload.hook_event_name) {
      case "SessionStart":
      case "SubagentStart":
        return { type: "context_start" };
      case "UserPromptSubmit": {
        const isPersons = ["user", "sdk"].includes(stringOf(payload.source) ?? "user") && !payload.agent_id;
        return isPersons ? { type: "prompt", text: stringOf(payload.prompt) ?? "" } : undefined;
      }
      case "PreToolUse":
        return call && { type: "before_call", call };
      case "PostToolUse":
      case "PostToolUseFailure":
        return (
          call && {
            type: "after_call",
            call,
            id: stringOf(payload.tool_use_id),
            result: resultOf(call, payload),
          }
        );
      case "PreCompact":
      case "PostCompact":
        return { type: "compaction" };
      case "Stop":
        return { type: "turn_end", text: stringOf(payload.last_assistant_message) ?? "" };
      default:
        return undefined;
    }
  }

  return {
    advises_before_call: true,
    read: (payload) => ({
      happening: happeningIn(payload),
      session_id: stringOf(payload.session_id),
      thread: stringOf(payload.agent_id),
      cwd: stringOf(payload.cwd),
      transcript: stringOf(payload.transcript_path),
      can_advise: TAKES_CONTEXT.has(stringOf(payload.hook_event_name) ?? ""),
    }),
    write: ({ hook_event_name: hookEventName }, { context, denial, notice }: Answer) => {
      const specific = denial
        ? { permissionDecision: "deny", permissionDecisionReason: denial }
        : context && { additionalContext: context };
      if (!specific && !notice) return {};
      const hookSpecificOutput = specific ? { hookEventName, ...specific } : undefined;
      return { stdout: { systemMessage: notice, hookSpecificOutput } };
    },
  };
}

/** The entry of a host that nests its commands in groups that share a matcher. */
export function nestedEntry({ matcher, timeout, async }: InstalledEvent, command: string): object {
  return {
    ...(matcher && { matcher }),
    hooks: [{ type: "command", command, timeout, ...(async && { async }) }],
  };
}

export function callIn({ tool_name, tool_input, cwd }: Fields): ToolCall | undefined {
  const tool = stringOf(tool_name);
  return tool === undefined ? undefined : callInFolder(tool, tool_input, stringOf(cwd));
}
