import { cleanText } from "../../../core/clean-text.ts";
import { digest } from "../../../core/digest.ts";
import {
  decoded,
  type Fields,
  fieldsOf,
  isDeeperThan,
  isFields,
  listOf,
  outputOf,
  stringOf,
} from "../../../core/fields.ts";
import { normaliseCall, RUN_OUTCOMES } from "../../../core/records/run.ts";
import type { Span, SpanCall, SpanStep } from "../../../core/records/span.ts";
import { plainResult } from "../../reading/result.ts";

/** A span with plain values. Its attributes include its resource's. */
export interface PlainSpan {
  name: string;
  attributes: Fields;
  /** Each event's attributes, with its `name`. */
  events: Fields[];
  /** The message of its status, if that is an error. */
  error: string | undefined;
}

/** Each thing's attribute in OpenTelemetry's GenAI conventions, in OpenInference, and in OpenLLMetry or the AI SDK. */
const NAMES = {
  project: ["hardwon.project", "openinference.project.name", "service.name"],
  session: ["gen_ai.conversation.id", "session.id", "traceloop.association.properties.session_id"],
  user: ["user.id", "enduser.id", "gen_ai.user.id", "traceloop.association.properties.user_id"],
  kind: ["openinference.span.kind", "gen_ai.operation.name", "traceloop.span.kind", "ai.operationId"],
  tool: ["gen_ai.tool.name", "tool.name", "traceloop.entity.name", "ai.toolCall.name"],
  call_id: ["gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id"],
  input: ["gen_ai.tool.call.arguments", "input.value", "traceloop.entity.input", "ai.toolCall.args"],
  output: ["gen_ai.tool.call.result", "output.value", "traceloop.entity.output", "ai.toolCall.result"],
};
const TOOL_KIND = /^(?:execute_tool|tool|ai\.toolCall)$/i;
const DEEPEST_INPUT = 32;
const LONGEST_CALL_ID = 200;

interface Message {
  role: string | undefined;
  text: string;
  calls: SpanCall[];
  results: { id: string | undefined; content: unknown }[];
}

/** What a span says of an agent's work and of whose it is. */
export function meaningOfSpan(span: PlainSpan): Omit<Span, "trace_id" | "span_id" | "start" | "end"> {
  const { attributes } = span;
  const metadata = fieldsOf(decoded(attributes.metadata));
  const project = nameIn(attributes, NAMES.project);
  return {
    project: project?.startsWith("unknown_service") ? undefined : project,
    session_id: nameIn(attributes, NAMES.session) ?? nameIn(metadata, ["session_id", "thread_id"]),
    user_id: nameIn(attributes, NAMES.user) ?? nameIn(metadata, ["user_id"]),
    outcome: RUN_OUTCOMES.find((outcome) => outcome === attributes["hardwon.outcome"]),
    ...(TOOL_KIND.test(nameIn(attributes, NAMES.kind) ?? "") ? { ran: stepOf(span) } : turnOf(span)),
  };
}

function valueIn(fields: Fields, names: readonly string[]): unknown {
  return names.map((name) => fields[name]).find((value) => value !== undefined && value !== "");
}

function nameIn(fields: Fields, names: readonly string[]): string | undefined {
  const value = valueIn(fields, names);
  return typeof value === "number" ? String(value) : cleanText(stringOf(value) ?? "").trim() || undefined;
}

function stepOf({ name, attributes, events, error }: PlainSpan): SpanStep {
  const given = valueIn(attributes, NAMES.output);
  // LangChain's tools return a message around their result.
  const wrapper = fieldsOf(decoded(given));
  const message = [wrapper.data, wrapper.kwargs, wrapper]
    .filter(isFields)
    .find((each) => "tool_call_id" in each);
  const call = callOf(
    nameIn(attributes, NAMES.call_id) ?? stringOf(message?.tool_call_id),
    nameIn(attributes, NAMES.tool) ?? name.replace(/^execute_tool /, ""),
    valueIn(attributes, NAMES.input),
  );
  const thrown = events.findLast((event) => event.name === "exception")?.["exception.message"];
  const isFailed =
    error !== undefined || attributes["error.type"] !== undefined || message?.status === "error";
  const returned = outputOf(message ? message.content : given);
  const output = isFailed ? stringOf(thrown, returned, error, attributes["error.type"]) : returned;
  return withResult(call, output ?? "", isFailed);
}

function callOf(id: unknown, tool: unknown, input: unknown): SpanCall {
  const value = decoded(input);
  const kept = isDeeperThan(DEEPEST_INPUT, value) ? stringOf(input) : value;
  return { id: callIdOf(id), tool: stringOf(tool) ?? "unknown", input: kept };
}

/** Some gateways pack a model's signed reasoning into the id of its call. */
function callIdOf(given: unknown): string | undefined {
  const id = stringOf(given);
  return id !== undefined && id.length > LONGEST_CALL_ID ? digest(id) : id;
}

function withResult(call: SpanCall, output: string, isFailed: boolean): SpanStep {
  return { ...call, ...plainResult(normaliseCall(call.tool, call.input).tool, output, isFailed) };
}

/** A model's input repeats the whole conversation. Only what follows its own last turn is new. */
function turnOf({ attributes, events }: PlainSpan): Pick<Span, "prompt" | "reply" | "asked" | "told"> {
  const all: Fields = Object.assign({}, ...events, attributes);
  const [given, answered] = [messagesOf(all, "input"), messagesOf(all, "output")];
  const lastTurn = given.findLastIndex(({ role }) => role === "assistant");
  const news = given.slice(lastTurn + 1);
  // Some instrumentations give each of a turn's calls a message of its own.
  const earlier = given.slice(0, lastTurn + 1).flatMap(({ calls }) => calls);
  // Calls may share an id, or have none. Then the last result is the last call's, and so on backwards.
  const told: SpanStep[] = [];
  for (const { id, content } of news.flatMap(({ results }) => results).reverse()) {
    const at = earlier.findLastIndex((each) => each.id === callIdOf(id));
    const [call] = at < 0 ? [] : earlier.splice(at, 1);
    if (call) told.unshift(withResult(call, outputOf(content), false));
  }
  const asked = answered.flatMap(({ calls }) => calls);
  return {
    prompt: news.findLast(({ role, text }) => role === "user" && text !== "")?.text,
    reply: stringOf(
      answered
        .map(({ text }) => text)
        .join("\n")
        .trim(),
    ),
    asked: asked.length > 0 ? asked : undefined,
    told: told.length > 0 ? told : undefined,
  };
}

function messagesOf(attributes: Fields, side: "input" | "output"): Message[] {
  const inParts = listOf(decoded(attributes[`gen_ai.${side}.messages`]));
  if (inParts.length > 0) return inParts.map(messageOfParts);
  const flattened = [`llm.${side}_messages`, side === "input" ? "gen_ai.prompt" : "gen_ai.completion"];
  return flattened.flatMap((prefix) => itemsUnder(attributes, prefix)).map(flattenedMessage);
}

function messageOfParts({ role, parts }: Fields): Message {
  const ofType = (type: string): Fields[] => listOf(parts).filter((part) => part.type === type);
  return {
    role: stringOf(role),
    text: ofType("text")
      .flatMap(({ content }) => stringOf(content) ?? [])
      .join("\n"),
    calls: ofType("tool_call").map((part) => callOf(part.id, part.name, part.arguments)),
    results: ofType("tool_call_response").map((part) => ({
      id: stringOf(part.id),
      content: part.response ?? part.result,
    })),
  };
}

function flattenedMessage(message: Fields): Message {
  const { role, content, tool_call_id } = message;
  const parts = itemsUnder(message, "contents").flatMap(({ text }) => stringOf(text) ?? []);
  const text = stringOf(content, parts.join("\n")) ?? "";
  return {
    role: stringOf(role),
    text: role === "tool" ? "" : text,
    calls: itemsUnder(message, "tool_calls").map((call) => callOf(call.id, call.name, call.arguments)),
    results: role === "tool" ? [{ id: stringOf(tool_call_id), content: text }] : [],
  };
}

/** The list that attributes such as `prefix.0.message.role` spell out, without the names that only wrap an item. */
function itemsUnder(attributes: Fields, prefix: string): Fields[] {
  const items = new Map<number, Fields>();
  for (const [key, value] of Object.entries(attributes)) {
    if (!key.startsWith(`${prefix}.`)) continue;
    const [, index, field] =
      /^(\d+)\.(?:(?:message|message_content|tool_call|function)\.)*(.+)$/.exec(
        key.slice(prefix.length + 1),
      ) ?? [];
    if (field !== undefined) items.set(Number(index), { ...items.get(Number(index)), [field]: value });
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => item);
}
