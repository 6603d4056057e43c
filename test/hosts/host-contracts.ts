import { z } from "zod";
import type { HostName } from "../../src/hosts/names.ts";

const text = z.string().min(1).max(10_000);
const notice = { systemMessage: text.optional() };

/** What a hook may print for an event. It is narrower than the hosts' own schemas: nothing here approves a call. */
export function outputSchema(host: HostName, event: string): z.ZodType {
  const hookEventName = z.literal(event);
  const context = z.strictObject({ hookEventName, additionalContext: text });
  const denial = z.strictObject({
    hookEventName,
    permissionDecision: z.literal("deny"),
    permissionDecisionReason: text,
  });
  switch (`${host === "codex" || host === "opencode" ? "claude-code" : host} ${event}`) {
    case "claude-code PreToolUse":
      return z.strictObject({ ...notice, hookSpecificOutput: z.union([context, denial]).optional() });
    case "claude-code SessionStart":
    case "claude-code SubagentStart":
    case "claude-code UserPromptSubmit":
    case "claude-code PostToolUse":
    case "claude-code PostToolUseFailure":
    case "gemini SessionStart":
    case "gemini BeforeAgent":
    case "gemini AfterTool":
      return z.strictObject({ ...notice, hookSpecificOutput: context.optional() });
    case "gemini BeforeTool":
      return z.strictObject({ ...notice, decision: z.literal("deny").optional(), reason: text.optional() });
    case "cursor sessionStart":
    case "cursor postToolUse":
    case "cursor postToolUseFailure":
      return z.strictObject({ additional_context: text.optional() });
    case "cursor beforeSubmitPrompt":
      return z.strictObject({ continue: z.literal(true) });
    case "cursor preToolUse":
      return z
        .strictObject({ permission: z.literal("deny"), user_message: text, agent_message: text })
        .or(z.strictObject({}));
    default:
      return z.strictObject(host === "cursor" ? {} : notice);
  }
}
