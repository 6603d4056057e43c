import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { resourceFromAttributes } from "@opentelemetry/resources";
import {
  BasicTracerProvider,
  BatchSpanProcessor,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import fc from "fast-check";
import { expect, it } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { NO_TAGS, otlpRequest, otlpSpan, vetTrace } from "../../../test/support/otlp.ts";
import { startTeam } from "../../../test/support/start-team.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { decodeOtlp } from "../../adapters/otlp-protobuf.ts";
import { HardwonError } from "../../core/errors.ts";
import { readOtlp } from "../../hosts/formats/traces/otlp.ts";

async function team(...options: Parameters<typeof startTeam>) {
  const { url, member, backend } = await startTeam(...options);
  const { send, memory, token } = await member();
  const post = (body: string | Uint8Array, headers = {}, from = send) =>
    from("/v1/traces", { method: "POST", body, headers: { "content-type": "application/json", ...headers } });
  const store = backend.database.store({ tenant: "red", actor: "test" });
  const { runs } = store;
  return {
    ...{ url, token, memory, member, post, store, runs },
    export: (spans: object[], from = send) => post(JSON.stringify(otlpRequest(spans)), {}, from),
    async steps(session: string) {
      const [run] = await runs.bySession(session);
      return (await runs.steps(run?.id ?? "")).map(({ input, output, ok }) => ({ input, output, ok }));
    },
  };
}

const STEPS = [
  { input: { command: "go vet ./e2e" }, output: NO_TAGS, ok: false },
  { input: { command: "go vet -tags=e2e ./e2e" }, output: "ok", ok: true },
];

it.each([
  ["JSON", JsonExporter, "none"],
  ["gzipped JSON", JsonExporter, "gzip"],
  ["protobuf", ProtobufExporter, "none"],
  ["gzipped protobuf", ProtobufExporter, "gzip"],
])("takes OpenInference spans from OpenTelemetry's exporter, as %s", async (_, Exporter, compression) => {
  const { url, token, steps, runs } = await team();
  const exporter = new Exporter({
    url: `${url}/v1/traces`,
    headers: { authorization: `Bearer ${token}` },
    compression,
  });
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ "service.name": "shop" }),
    spanProcessors: [new BatchSpanProcessor(exporter)],
  });
  const tracer = provider.getTracer("test");
  const root = tracer.startSpan("agent", { attributes: { "session.id": "talk", "user.id": 7 } });
  for (const [index, { input, output, ok }] of STEPS.entries()) {
    const attributes = {
      "openinference.span.kind": "TOOL",
      "tool.name": "shell",
      "input.value": JSON.stringify(input),
    };
    const span = tracer.startSpan(
      "shell",
      { attributes, startTime: Date.now() + index },
      trace.setSpan(ROOT_CONTEXT, root),
    );
    if (ok) span.setAttribute("output.value", output);
    else span.setStatus({ code: SpanStatusCode.ERROR }).recordException(new Error(output));
    span.end();
  }
  root.end();
  await provider.shutdown();
  expect(await steps("talk")).toEqual(STEPS);
  expect(await runs.bySession("talk")).toMatchObject([{ project: "shop", user_id: "7" }]);
});

it("records the same steps however the spans are ordered, split and repeated", async () => {
  const server = await team();
  let number = 0;
  const orders = fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 1, 2, 5], { minLength: 9 });
  await fc.assert(
    fc.asyncProperty(orders, async (order) => {
      const spans = vetTrace(++number, { "user.id": "ana" });
      for (const index of order) expect((await server.export([Object(spans[index])])).status).toBe(200);
      expect(await server.steps(`talk-${number}`)).toEqual(STEPS);
      expect(await server.runs.bySession(`talk-${number}`)).toMatchObject([{ user_id: "ana" }]);
    }),
    // The second call's span comes with only the first call's request.
    { numRuns: 15, examples: [[[3, 0, 5, 2, 2, 5, 1, 1, 4]]] },
  );
});

it("gives the lesson that the same runs give through the SDK, from a server and from files", async () => {
  const [direct, fromFiles, server] = [await openMemory(), await openMemory(), await team()];
  const folder = temporaryFolder();
  for (const number of [1, 2]) {
    const steps = STEPS.map((step) => ({ tool: "shell", ...step }));
    await direct.trajectoryRecord({
      project: "shop",
      session_id: `talk-${number}`,
      task: "Vet",
      outcome: "unknown",
      steps,
    });
    const spans = vetTrace(number);
    await server.export(spans);
    writeFileSync(join(folder, `a${number}.jsonl`), `${JSON.stringify(otlpRequest(spans.slice(0, 3)))}\n`);
    writeFileSync(
      join(folder, `b${number}.json.gz`),
      gzipSync(JSON.stringify(otlpRequest(spans.slice(3)), null, 2)),
    );
  }
  expect(await fromFiles.transcriptImport({ paths: [folder] })).toMatchObject({
    runs: 2,
    tool_calls: 4,
    skipped: [],
  });
  expect(await fromFiles.transcriptImport({ paths: [folder] })).toMatchObject({ runs: 0, duplicates: 2 });
  expect(await server.memory.transcriptImport({ paths: [folder] })).toMatchObject({ runs: 0, duplicates: 2 });

  const hashes = [];
  for (const memory of [direct, fromFiles, server.memory])
    hashes.push((await memory.memoryConsolidate({})).created.map(({ content_hash }) => content_hash));
  expect(hashes[0]).toHaveLength(1);
  expect(hashes).toEqual([hashes[0], hashes[0], hashes[0]]);
});

it("shows a trace to nobody until its root has said whose it is, or has failed to come", async () => {
  let now = new Date("2026-01-01T00:00:00Z");
  const server = await team({}, { now: () => now });
  await server.export(vetTrace(1).slice(0, -1));
  await server.memory.memoryConsolidate({});
  expect((await server.memory.memoryList({})).memories).toEqual([]);
  now = new Date("2026-01-01T00:11:00Z");
  await server.memory.memoryConsolidate({});
  expect(await server.steps("1".padStart(32, "0"))).toEqual(STEPS);
});

it("waits for the agent's own root when a service that it called reports first", async () => {
  const server = await team();
  const spans = vetTrace(1, { "user.id": "ana" });
  const remote = { flags: 0x300, parentSpanId: "9".repeat(16) };
  await server.export([{ ...otlpSpan({ trace: 1, id: 8, at: 1031 }, {}), ...remote }]);
  await server.export(spans.slice(0, -1));
  expect((await server.memory.memoryList({})).memories).toEqual([]);
  await server.export([{ ...vetTrace(1).at(-1), ...remote }]);
  expect(await server.steps("talk-1")).toEqual(STEPS);
});

it("moves a trace to the user whom a very late root names, and erases all of it with her", async () => {
  let now = new Date("2026-01-01T00:00:00Z");
  const server = await team({}, { now: () => now });
  const spans = vetTrace(1, { "user.id": "ana" });
  await server.export(spans.slice(0, -1));
  now = new Date("2026-01-01T00:11:00Z");
  await server.memory.memoryConsolidate({});
  const unowned = (await server.memory.memoryList({})).memories.map(({ id }) => id);
  await server.export(spans.slice(-1));
  expect(await server.steps("talk-1")).toEqual(STEPS);
  const { memories } = await server.memory.memoryList({});
  expect(new Set(memories.map(({ user_id }) => user_id))).toEqual(new Set(["ana"]));

  await server.memory.forget({ user_id: "ana", dry_run: false });
  expect(await server.store.memories.get(unowned)).toEqual([]);
  expect(await server.store.precedents.list({}, 10)).toEqual([]);
  expect(await server.store.cases.failuresAt(unowned)).toEqual([]);
});

it("keeps one user's waiting spans when the only other user of the project is erased", async () => {
  const server = await team();
  const spans = vetTrace(2, { "user.id": "bo" });
  await server.export([...vetTrace(1, { "user.id": "ana" }), ...spans.slice(0, -1)]);
  await server.memory.forget({ user_id: "ana", dry_run: false });
  await server.export(spans.slice(-1));
  expect(await server.steps("talk-2")).toEqual(STEPS);
});

it("forgets whose a trace was after a week, though no other has come", async () => {
  let now = new Date("2026-01-01T00:00:00Z");
  const server = await team({}, { now: () => now });
  await server.export(vetTrace(1, { "user.id": "ana" }));
  const closedOn = async (day: string) => {
    now = new Date(day);
    await server.memory.memoryConsolidate({});
    return server.store.traces.quiet("closed", day, 10);
  };
  expect(await closedOn("2026-01-02")).toMatchObject([{ user_id: "ana", spans: [] }]);
  expect(await closedOn("2026-01-09")).toEqual([]);
});

it.each([
  ["no id", undefined],
  ["one very long id", "x".repeat(3000)],
])("gives each of a turn's calls its own result when they have %s", async (_, id) => {
  const server = await team();
  const calls = STEPS.map(({ input }) => ({ type: "tool_call", id, name: "shell", arguments: input }));
  const results = STEPS.map(({ output }) => ({ type: "tool_call_response", id, response: output }));
  const messages = [
    { role: "assistant", parts: calls },
    { role: "tool", parts: results },
  ];
  const attributes = { "session.id": "talk", "gen_ai.input.messages": messages };
  await server.export([otlpSpan({ trace: 1, id: 1, at: 0 }, attributes)]);
  expect(await server.steps("talk")).toMatchObject(STEPS.map(({ input, output }) => ({ input, output })));
});

it("takes a batch in which names hold nothing that can be kept", async () => {
  const server = await team();
  const odd = ["\0", "\u200b", "\ud800", "/", ".."].flatMap((name, index) =>
    ["hardwon.project", "session.id", "user.id", "tool.name"].map((key, place) =>
      otlpSpan(
        { trace: 100 + 10 * index + place, id: 1, at: 0 },
        { "openinference.span.kind": "TOOL", "input.value": name, "output.value": name, [key]: name },
      ),
    ),
  );
  expect(await (await server.export([...odd, ...vetTrace(1)])).json()).toEqual({});
  await server.memory.memoryConsolidate({});
  expect(await server.steps("talk-1")).toEqual(STEPS);
});

it("reads protobuf files as they were posted and as the Collector frames them, and says where one is cut off", async () => {
  const posted = (session: string): Buffer => {
    const exporter = new InMemorySpanExporter();
    const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
    const attributes = { "openinference.span.kind": "TOOL", "session.id": session, "output.value": "ok" };
    provider.getTracer("test").startSpan("lookup", { attributes }).end();
    return Buffer.from(ProtobufTraceSerializer.serializeRequest(exporter.getFinishedSpans()) ?? []);
  };
  const framed = (session: string): Buffer => {
    const request = posted(session);
    const length = Buffer.alloc(4);
    length.writeUInt32BE(request.length);
    return Buffer.concat([length, request]);
  };
  const folder = temporaryFolder();
  writeFileSync(join(folder, "posted.pb"), posted("a"));
  writeFileSync(join(folder, "framed.binpb.gz"), gzipSync(Buffer.concat([framed("b"), framed("c")])));
  writeFileSync(join(folder, "cut.otlp"), Buffer.concat([framed("d"), framed("e").subarray(0, 30)]));
  const { runs, tool_calls, skipped } = await (await openMemory()).transcriptImport({ paths: [folder] });
  expect({ runs, tool_calls }).toEqual({ runs: 4, tool_calls: 4 });
  expect(JSON.stringify(skipped)).toMatch(/cut\.otlp.*ends inside/);
});

it("files a limited token's spans under its own project and user, whatever they name", async () => {
  const server = await team();
  const { send } = await server.member({ role: "agent", projects: ["blog"], user_id: "bo" });
  await server.export(vetTrace(1, { "user.id": "ana" }), send);
  expect(await server.runs.bySession("talk-1")).toMatchObject([{ project: "blog", user_id: "bo" }]);
});

it("counts the spans that it can't read, and keeps the others", async () => {
  const server = await team();
  const response = await server.export([
    ...vetTrace(1),
    { ...otlpSpan({ trace: 2, id: 1, at: 0 }, {}), traceId: "zz" },
  ]);
  expect(await response.json()).toEqual({
    partialSuccess: { rejectedSpans: "1", errorMessage: expect.stringContaining("traceId") },
  });
  expect(await server.steps("talk-1")).toEqual(STEPS);
});

it.each([
  ["broken JSON", '{"resourceSpans": [', {}, 400, "JSON"],
  ["other JSON", '{"resourceLogs": []}', {}, 400, "resourceSpans"],
  ["broken protobuf", "\n\x7f", { "content-type": "application/x-protobuf" }, 400, "protobuf"],
  ["broken gzip", "{}", { "content-encoding": "gzip" }, 400, "gzip"],
  ["another type", "{}", { "content-type": "text/plain" }, 415, "content type"],
  ["too much", " ".repeat(5000), {}, 413, "4,096 bytes"],
  ["too much once unpacked", gzipSync(" ".repeat(5000)), { "content-encoding": "gzip" }, 413, "4,096 bytes"],
])("refuses %s, and says why", async (_, body, headers, status, cause) => {
  const response = await (await team({ maxBodyBytes: 4096 })).post(body, headers);
  expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(cause)]);
});

it("reads any bytes and any attribute without a crash", () => {
  const names = [
    "gen_ai.input.messages",
    "gen_ai.output.messages",
    "input.value",
    "output.value",
    "metadata",
    "user.id",
  ];
  const attributes = fc.dictionary(
    fc.constantFrom(...names, "llm.input_messages.0.message.role"),
    fc.jsonValue(),
  );
  fc.assert(
    fc.property(attributes, fc.constantFrom("TOOL", "LLM"), fc.jsonValue(), (given, kind, junk) => {
      const span = otlpSpan({ trace: 1, id: 1, at: 0 }, { ...given, "openinference.span.kind": kind });
      const { spans, rejected } = readOtlp(otlpRequest([span, Object(junk)]));
      expect(spans.length + rejected.length).toBe(2);
    }),
  );
  fc.assert(
    fc.property(fc.uint8Array(), (bytes) => {
      try {
        readOtlp(decodeOtlp(Uint8Array.of(0x0a, bytes.length, ...bytes)));
      } catch (error) {
        expect(error).toBeInstanceOf(HardwonError);
      }
    }),
  );
});
