import {
  decoded,
  type Fields,
  fieldsOf,
  integerOf,
  isFields,
  listOf,
  outputOf,
  stringOf,
  textOf,
  timeOf,
} from "../../core/fields.ts";
import { SHELL_TOOL } from "../../core/records/run.ts";
import type { DocumentFormat } from "../host.ts";
import { isKnownBlock, serverResult } from "../reading/content-blocks.ts";
import { aborted, exited, plainResult } from "../reading/result.ts";
import type { Result, RunBuilder } from "../reading/run-builder.ts";
import { wholeRun } from "../reading/whole-run.ts";

const MESSAGE_LISTS = ["messages", "traj", "trajectory", "conversation", "history", "input"];
/** What chat APIs and LangChain call each role. */
const ROLES = new Map<string | undefined, string>(
  Object.entries({
    user: ["user", "human"],
    assistant: ["assistant", "ai", "model", "agent", "bot"],
    tool: ["tool", "function"],
    system: ["system", "developer"],
  }).flatMap(([role, names]) => names.map((name) => [name, role] as const)),
);
/** Items of the Responses API that are neither words nor calls. */
const BOOKKEEPING =
  /^(?:reasoning|compaction|item_reference|additional_tools|mcp_(?:list_tools|approval_\w+))$/;

/** Chat messages as OpenAI's APIs take them. Anthropic's tool blocks and LangChain's saved messages are read too. */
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
  const { role, type, content, tool_calls, function_call } = withRole(fieldsOf(value));
  if (typeof role === "string")
    return [content, tool_calls, function_call].some((part) => part !== undefined);
  return /^(?:\w+_call(?:_output)?|reasoning)$/.test(stringOf(type) ?? "");
}

function roleNamed(name: unknown): string | undefined {
  return ROLES.get(stringOf(name)?.trim().toLowerCase());
}

/** LangChain names a message's role by its class or `type`, and may nest its fields under `kwargs` or `data`. */
function withRole(message: Fields): Fields {
  if (message.role !== undefined) return message;
  const kind = message.type === "constructor" && Array.isArray(message.id) ? message.id.at(-1) : message.type;
  const role = roleNamed(stringOf(kind)?.replace(/Message(?:Chunk)?$/, ""));
  if (role === undefined) return message;
  const fields = [message.kwargs, message.data].find(isFields) ?? message;
  const calls = [...listOf(fields.tool_calls), ...listOf(fields.invalid_tool_calls)];
  const tool_calls = calls.length > 0 ? calls : fieldsOf(fields.additional_kwargs).tool_calls;
  return { ...fields, type: undefined, role, tool_calls };
}

function messagesIn(document: Fields): Fields[] {
  const lists = MESSAGE_LISTS.map((name) => listOf(decoded(document[name])));
  return lists.find((list) => list.some(isChatMessage))?.map(withRole) ?? [];
}

function takeMessage(run: RunBuilder, message: Fields): void {
  const { type, content } = message;
  const role = roleNamed(message.role);
  const at = timeOf(message.timestamp, message.created_at);
  if (role === "user") run.say("user", textOf(content), { at });
  if (role === "assistant") run.say("assistant", textOf(content), { at });
  const calls = callsIn(message);
  for (const { id, tool, input } of calls) {
    run.call(tool, input, { id, at });
    if (isHostedCall(message)) answer(run, id, message.error ?? message.output, message);
  }
  if (role === "tool") answer(run, message.tool_call_id, content, message);
  else if (stringOf(type)?.endsWith("_output"))
    answer(run, message.call_id ?? message.id, message.output, message);
  else if (role === undefined && calls.length === 0 && !BOOKKEEPING.test(String(type)))
    run.unknownItem(message.role ?? type);
  for (const block of role === "tool" ? [] : listOf(content)) {
    if (stringOf(block.type)?.endsWith("tool_result")) answer(run, block.tool_use_id, block.content, block);
    else if (!isKnownBlock(block.type)) run.unknownItem(block.type);
  }
}

export function callsIn(message: Fields): { id: string | undefined; tool: string; input: unknown }[] {
  const item = responseCall(message);
  if (item) return [item];
  const blocks = listOf(message.content).filter(({ type }) => stringOf(type)?.endsWith("tool_use"));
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

function answer(run: RunBuilder, id: unknown, content: unknown, { is_error, status, error }: Fields): void {
  const call = run.awaiting(stringOf(id));
  if (!call) return;
  const flagged = is_error === true || status === "error" || status === "failed" || Boolean(error);
  const text = outputOf(content);
  const result = shellResult(content) ?? serverResult(content) ?? plainResult(call.tool, text, flagged);
  const isOpaque = call.tool === SHELL_TOOL && typeof content !== "string" && text !== textOf(content);
  if (isOpaque && result.ok && result.exit_code === undefined) run.unknownResult(call, text);
  else run.answer(call, status === "incomplete" ? aborted(result.output) : result);
}

/** The Responses API's `shell` tool gives an outcome for each command. The first that went wrong is the call's. */
function shellResult(content: unknown): Result | undefined {
  const commands = listOf(content).filter(({ outcome }) => isFields(outcome));
  if (commands.length === 0) return undefined;
  const output = textOf(commands.flatMap(({ stdout, stderr }) => [stdout, stderr]));
  const codes = commands.map(({ outcome }) =>
    integerOf(fieldsOf(outcome).exit_code, fieldsOf(outcome).exitCode),
  );
  if (codes.includes(undefined)) return aborted(output);
  return exited(codes.find((code) => code !== 0) ?? 0, output);
}

/** The call that an item of OpenAI's Responses API makes, if it makes one. */
export function responseCall(
  item: Fields,
): { id: string | undefined; tool: string; input: unknown } | undefined {
  const type = stringOf(item.type);
  if (!type?.endsWith("_call")) return undefined;
  const { commands } = fieldsOf(item.action);
  return {
    id: stringOf(item.call_id, item.id),
    tool: stringOf(item.name) ?? type.replace(/_call$/, ""),
    input: Array.isArray(commands)
      ? commands.join("\n")
      : decoded(item.arguments ?? item.input ?? item.action ?? item.operation),
  };
}

/** The provider runs these tools itself, so no output item follows. */
export function isHostedCall({ type }: Fields): boolean {
  return /^(?:web_search|file_search|image_generation|code_interpreter|mcp)_call$/.test(stringOf(type) ?? "");
}
