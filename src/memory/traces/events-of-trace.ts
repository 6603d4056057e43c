import { canonicalJson, digest } from "../../core/digest.ts";
import { isFields } from "../../core/fields.ts";
import { type Run, type RunEvent, recordedCall } from "../../core/records/run.ts";
import type { Span, SpanCall, SpanStep } from "../../core/records/span.ts";

/** A call that a model asked for, with the result that a later span of the model was told. */
interface Request {
  call: SpanCall;
  key: string;
  asked_at: number;
  told?: SpanStep;
}

/**
 * What happened in a trace, in order, from whichever of its spans there are. One call may show in three spans: the
 * model's that asked for it, the tool's own, and the model's that was told the result. It becomes one step. More spans
 * may give a better account under another key, so the keys of the poorer accounts are named as void.
 */
export function eventsOfTrace(given: readonly Span[]): Required<Pick<Run, "task" | "events" | "void_keys">> {
  const spans = given.toSorted((a, b) => a.start - b.start || a.span_id.localeCompare(b.span_id));
  const keyOf = (...parts: unknown[]): string => digest([spans[0]?.trace_id, ...parts]).slice(0, 24);
  const timed: { time: number; event: RunEvent }[] = [];
  const void_keys: string[] = [];

  // Only the first model is sure to have been prompted by a person. Later ones are prompted by the program.
  const [first, ...later] = spans.filter(({ prompt }) => prompt);
  const task = first?.prompt ?? "";
  if (first)
    timed.push({ time: first.start, event: { type: "message", role: "user", text: task, key: keyOf(task) } });
  void_keys.push(...later.flatMap(({ prompt }) => (prompt === task ? [] : keyOf(prompt))));

  const requests = requestsIn(spans, keyOf);
  for (const { span_id, start, end, reply, ran } of spans) {
    if (reply)
      timed.push({
        time: end,
        event: { type: "message", role: "assistant", text: reply, key: keyOf(span_id) },
      });
    if (!ran) continue;
    const request = takeRequest(requests, ran, start);
    const step = completed(ran, request);
    timed.push({ time: start, event: stepEvent(step, keyOf(span_id, step.input, step.output)) });
    for (const poorer of [ran, completed(ran, request && { call: request.call })])
      void_keys.push(keyOf(span_id, poorer.input, poorer.output));
    if (request) void_keys.push(request.key);
  }
  for (const { told, key, asked_at } of requests)
    if (told) timed.push({ time: asked_at, event: stepEvent(told, key) });

  const events = timed
    .sort((a, b) => a.time - b.time)
    .map(({ time, event }) => ({ ...event, at: new Date(time).toISOString() }));
  const keys = new Set(events.map(({ key }) => key));
  return { task, events, void_keys: [...new Set(void_keys)].filter((key) => !keys.has(key)) };
}

function requestsIn(spans: readonly Span[], keyOf: (...parts: unknown[]) => string): Request[] {
  const requests: Request[] = [];
  const add = (call: SpanCall, asked_at: number): Request => {
    // Scripted and small models give every call the same id.
    const namesakes = requests.filter((other) => other.call.id === call.id).length;
    const request = { call, asked_at, key: keyOf("asked", call.id, namesakes) };
    requests.push(request);
    return request;
  };
  for (const { start, end, told = [], asked = [] } of spans) {
    for (const step of told) {
      const same = requests.filter(({ call }) => call.id === step.id && isSameCall(call, step));
      (same.find((request) => !request.told) ?? same.at(-1) ?? add(step, start)).told = step;
    }
    for (const call of asked) add(call, end);
  }
  return requests;
}

/** Takes out the request that a tool's span carried out: by its id, else by its input, else the oldest for that tool. */
function takeRequest(requests: Request[], ran: SpanStep, start: number): Request | undefined {
  const ofTool = requests.filter(({ call }) => call.tool === ran.tool);
  const request =
    ofTool.find(({ call }) => ran.id !== undefined && call.id === ran.id) ??
    ofTool.find(({ call }) => isSameCall(call, ran)) ??
    ofTool.find(({ asked_at }) => !isFields(ran.input) && asked_at <= start);
  if (request) requests.splice(requests.indexOf(request), 1);
  return request;
}

function isSameCall(one: SpanCall, other: SpanCall): boolean {
  return one.tool === other.tool && canonicalJson(one.input ?? null) === canonicalJson(other.input ?? null);
}

/** Many tools' spans leave their input and output out, or print them for people. The model's spans have them whole. */
function completed(ran: SpanStep, request: Pick<Request, "call" | "told"> | undefined): SpanStep {
  const input = isFields(ran.input) ? ran.input : (request?.call.input ?? ran.input);
  const told = ran.output === "" ? request?.told : undefined;
  return { ...ran, ...(told && { ...told, ok: ran.ok && told.ok }), input };
}

function stepEvent({ tool, input, output, ok, exit_code, aborted }: SpanStep, key: string): RunEvent {
  return {
    ...{ type: "step", key, ...recordedCall(tool, input), output, ok },
    ...(exit_code !== undefined && { exit_code }),
    ...(aborted && { aborted }),
  };
}
