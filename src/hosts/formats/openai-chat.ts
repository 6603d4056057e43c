import {
  decoded,
  type Fields,
  fieldsOf,
  isFields,
  listOf,
  outputOf,
  stringOf,
  textOf,
  timeOf,
} from "../../core/fields.ts";
import type { DocumentFormat } from "../host.ts";
import { plainResult } from "../reading/result.ts";
import type { RunBuilder } from "../reading/run-builder.ts";
import { wholeRun } from "../reading/whole-run.ts";

const MESSAGE_LISTS = ["messages", "traj", "trajectory", "conversation", "history", "input"];

/** Chat messages as OpenAI's APIs take them. Anthropic's tool blocks are understood too. */
export const openaiChat: DocumentFormat = {
  title: "OpenAI chat",
  recognises: (document) => messagesIn(document).length > 0,
  read: (document, path) =>
    wholeRun("openai-chat", document, path, (run) => {
      const reply = listOf(fieldsOf(document.response ?? document).choices)[0]?.message;
      for (const message of [...messagesIn(document), ...listOf([reply])]) takeMessage(run, message);
    }),
};

export function isChatMessage(value: unknown): boolean {
  const { role, type, content, tool_calls, function_call } = fieldsOf(value);
  if (typeof role === "string")
    return [content, tool_calls, function_call].some((part) => part !== undefined);
  return /^(?:\w+_call(?:_output)?|reasoning)$/.test(stringOf(type) ?? "");
}

function messagesIn(document: Fields): Fields[] {
  const lists = MESSAGE_LISTS.map((name) => listOf(decoded(document[name])));
  return lists.find((list) => list.some(isChatMessage)) ?? [];
}

function takeMessage(run: RunBuilder, message: Fields): void {
  const { role, content } = message;
  const at = timeOf(message.timestamp, message.created_at);
  if (role === "user" || role === "human") run.say("user", textOf(content), { at });
  if (role === "assistant") run.say("assistant", textOf(content), { at });
  for (const { id, tool, input } of callsIn(message)) {
    run.call(tool, input, { id, at });
    if (isHostedCall(message)) answer(run, id, "", message);
  }
  if (role === "tool" || role === "function") answer(run, message.tool_call_id, content, message);
  else if (stringOf(message.type)?.endsWith("_output")) answer(run, message.call_id, message.output, message);
  for (const block of listOf(content)) {
    if (block.type === "tool_result") answer(run, block.tool_use_id, block.content, block);
  }
}

export function callsIn(message: Fields): { id: string | undefined; tool: string; input: unknown }[] {
  const item = responseCall(message);
  if (item) return [item];
  const blocks = listOf(message.content).filter((block) => block.type === "tool_use");
  return [...listOf(decoded(message.tool_calls)), ...listOf([message.function_call]), ...blocks].map(
    (call) => {
      const { name, arguments: written, input, args } = [call.function, call.custom].find(isFields) ?? call;
      return {
        id: stringOf(call.id),
        tool: stringOf(name) ?? "unknown",
        input: decoded(written ?? input ?? args),
      };
    },
  );
}

function answer(run: RunBuilder, id: unknown, content: unknown, { is_error, status }: Fields): void {
  const call = run.awaiting(stringOf(id));
  const flagged = is_error === true || status === "error" || status === "failed";
  if (call) run.answer(call, plainResult(call.tool, outputOf(content), flagged));
}

/** The call that an item of OpenAI's Responses API makes, if it makes one. */
export function responseCall(
  item: Fields,
): { id: string | undefined; tool: string; input: unknown } | undefined {
  const type = stringOf(item.type);
  if (!type?.endsWith("_call")) return undefined;
  return {
    id: stringOf(item.call_id, item.id),
    tool: stringOf(item.name) ?? type.replace(/_call$/, ""),
    input: decoded(item.arguments ?? item.input ?? item.action),
  };
}

/** The provider runs these tools itself, so no output item follows. */
export function isHostedCall({ type }: Fields): boolean {
  return /^(?:web_search|file_search|image_generation|code_interpreter)_call$/.test(stringOf(type) ?? "");
}
