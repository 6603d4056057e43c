import { randomBytes } from "node:crypto";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";

/** One reply of the model's: its last words, or a call. An input that is a string goes to a custom tool. */
export type Move = string | Call;

interface Call {
  tool: string;
  namespace?: string;
  input: object | string;
  /** The size of the context that the reply reports. It is otherwise small, so that no host compacts by itself. */
  tokens?: number;
  /** The moves of a subagent that it starts, and that runs alongside. Its requests are those without this call. */
  alongside?: Move[];
}

export interface ModelRequest {
  path: string;
  body: Record<string, unknown>;
  /** Every string in the request, in order: all that the model was told. */
  text: string;
  /** It is no step of a session: it offers no tools, or asks for a summary to compact with. */
  isAside: boolean;
  /** When it arrived, on the clock of `performance.now()`. */
  at: number;
}

export interface MockModel {
  url: string;
  requests: ModelRequest[];
  /** Each request that is no aside takes the next of these. When they run out, the model says "Done." */
  moves: Move[];
  /** Answers each aside. */
  aside: (request: ModelRequest) => string;
  close(): Promise<void>;
}

const ASKS_FOR_SUMMARY = /create a detailed summary of the conversation|CONTEXT CHECKPOINT COMPACTION/;

/** A scripted model on loopback, which streams in the protocols of Anthropic, OpenAI (Responses) and Google. */
export async function mockModel(): Promise<MockModel> {
  let spawned: Call | undefined;

  function nextMove(request: ModelRequest): Move {
    if (request.isAside) return model.aside(request);
    const isSubagent = spawned?.alongside?.length && !request.text.includes(JSON.stringify(spawned.input));
    const move = (isSubagent ? spawned?.alongside : model.moves)?.shift() ?? "Done.";
    if (typeof move !== "string" && move.alongside) spawned = structuredClone(move);
    return move;
  }

  const server = createServer(async (incoming, response) => {
    const path = incoming.url ?? "";
    const written = await readText(incoming);
    const wire = incoming.method === "POST" && WIRES.find(([route]) => route.test(path))?.[1];
    if (!wire) return void response.writeHead(404).end("{}");
    const body = JSON.parse(written);
    const text = stringsIn(body).join("\n");
    const request = {
      path,
      body,
      text,
      at: performance.now(),
      isAside: !offersTools(body) || ASKS_FOR_SUMMARY.test(text),
    };
    model.requests.push(request);
    const move = nextMove(request);
    if (path.includes(":generateContent")) {
      return void response.setHeader("content-type", "application/json").end(JSON.stringify(wire(move)[0]));
    }
    response.setHeader("content-type", "text/event-stream");
    for (const event of wire(move))
      response.write(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const model: MockModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    moves: [],
    aside: () => "Work on the project",
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
  return model;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Codex lists its tools in an item of the input. */
function offersTools({ tools, input }: { tools?: object[]; input?: { tools?: object[] }[] }): boolean {
  return [tools, ...(input ?? []).map((item) => item.tools)]
    .flat()
    .some((tool) => tool && Object(tool).functionDeclarations?.length !== 0);
}

const WIRES: [route: RegExp, events: (move: Move) => object[]][] = [
  [/^\/v1\/messages(?:\?|$)/, anthropicEvents],
  [/^\/v1\/responses$/, responsesEvents],
  [/:(?:streamG|g)enerateContent/, googleEvents],
];

/** Shaped like a provider's ids, by which Hardwon knows a call again in a copied session. */
function randomId(prefix: string): string {
  return `${prefix}_Ab${randomBytes(11).toString("hex")}`;
}

function tokensOf(move: Move): number {
  return (typeof move !== "string" && move.tokens) || 10;
}

function anthropicEvents(move: Move): object[] {
  const usage = { input_tokens: tokensOf(move), output_tokens: 10 };
  const [content_block, delta, stop_reason] =
    typeof move === "string"
      ? [{ type: "text", text: "" }, { type: "text_delta", text: move }, "end_turn"]
      : [
          { type: "tool_use", id: randomId("toolu"), name: move.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(move.input) },
          "tool_use",
        ];
  const message = { id: randomId("msg"), type: "message", role: "assistant", model: "mock", content: [] };
  return [
    { type: "message_start", message: { ...message, usage } },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
    { type: "message_stop" },
  ];
}

function responsesEvents(move: Move): object[] {
  const id = randomId("resp");
  const usage = { input_tokens: tokensOf(move), output_tokens: 10, total_tokens: tokensOf(move) + 10 };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item: responsesItem(move) },
    { type: "response.completed", response: { id, usage } },
  ];
}

function responsesItem(move: Move): object {
  if (typeof move === "string")
    return { type: "message", role: "assistant", content: [{ type: "output_text", text: move }] };
  const call = { call_id: randomId("call"), name: move.tool, namespace: move.namespace };
  return typeof move.input === "string"
    ? { ...call, type: "custom_tool_call", input: move.input }
    : { ...call, type: "function_call", arguments: JSON.stringify(move.input) };
}

function googleEvents(move: Move): object[] {
  const part =
    typeof move === "string" ? { text: move } : { functionCall: { name: move.tool, args: move.input } };
  return [
    {
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: tokensOf(move), candidatesTokenCount: 10 },
    },
  ];
}
