/** A span in OTLP's JSON form. Ids are small numbers, and `at` counts milliseconds. */
export function otlpSpan(
  {
    trace,
    id,
    parent,
    at,
    error,
  }: { trace: number; id: number; parent?: number; at: number; error?: string },
  attributes: Record<string, unknown>,
) {
  const nanoseconds = (ms: number): string => `${1_760_000_000_000 + ms}000000`;
  return {
    traceId: trace.toString(16).padStart(32, "0"),
    spanId: id.toString(16).padStart(16, "0"),
    parentSpanId: parent?.toString(16).padStart(16, "0"),
    name: "span",
    startTimeUnixNano: nanoseconds(at),
    endTimeUnixNano: nanoseconds(at + 5),
    attributes: Object.entries(attributes).map(([key, value]) => ({
      key,
      value: { stringValue: typeof value === "string" ? value : JSON.stringify(value) },
    })),
    status: error === undefined ? {} : { code: 2, message: error },
  };
}

export function otlpRequest(spans: readonly object[]) {
  const resource = { attributes: [{ key: "service.name", value: { stringValue: "shop" } }] };
  return { resourceSpans: [{ resource, scopeSpans: [{ spans }] }] };
}

export const NO_TAGS = "build constraints exclude all Go files in e2e";

/** One turn of an agent in the GenAI conventions: a command fails, and another works. Only its root says whose it is. */
export function vetTrace(trace: number, owner: Record<string, string> = {}) {
  const span = (id: number, attributes: Record<string, unknown>, error?: string) =>
    otlpSpan({ trace, id, parent: 1, at: 1000 * trace + 10 * id, ...(error && { error }) }, attributes);
  const chat = (id: number, input: object[], parts: object[]) =>
    span(id, { "gen_ai.input.messages": input, "gen_ai.output.messages": [{ role: "assistant", parts }] });
  const call = (id: string, command: string) => ({
    type: "tool_call",
    id,
    name: "shell",
    arguments: { command },
  });
  const turn = (asked: { id: string }, response: string) => [
    { role: "assistant", parts: [asked] },
    { role: "tool", parts: [{ type: "tool_call_response", id: asked.id, response }] },
  ];
  const ran = (id: string) => ({
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "shell",
    "gen_ai.tool.call.id": id,
  });
  const task = { role: "user", parts: [{ type: "text", content: "Vet the end-to-end tests" }] };
  const [wrong, right] = [call("a", "go vet ./e2e"), call("b", "go vet -tags=e2e ./e2e")];
  return [
    chat(2, [task], [wrong]),
    span(3, ran("a"), NO_TAGS),
    chat(4, [task, ...turn(wrong, NO_TAGS)], [right]),
    span(5, ran("b")),
    chat(6, [task, ...turn(wrong, NO_TAGS), ...turn(right, "ok")], [{ type: "text", content: "Vetted." }]),
    otlpSpan({ trace, id: 1, at: 1000 * trace }, { "gen_ai.conversation.id": `talk-${trace}`, ...owner }),
  ];
}
