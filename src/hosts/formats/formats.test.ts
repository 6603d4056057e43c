import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { jsonLines } from "../../../test/support/claude-lines.ts";
import { openMemory } from "../../../test/support/open-memory.ts";
import { otlpRequest, otlpSpan } from "../../../test/support/otlp.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { readTranscripts } from "../../adapters/transcripts/read-transcripts.ts";

const saved = (records) => join(temporaryFolder({ file: jsonLines(records) }), "file");

async function told(records) {
  const events = [];
  for await (const { run } of readTranscripts([saved(records)])) events.push(...run.events);
  return events.map(({ type, role, text, tool, input, output, ok, aborted }) =>
    type === "message" ? [role, text] : [tool, input.command ?? input, output, aborted ? "aborted" : ok],
  );
}

describe("the stream of codex exec --json", () => {
  const started = (thread_id) => ({ type: "thread.started", thread_id });
  const item = (number, fields) => ({ type: "item.completed", item: { id: `item_${number}`, ...fields } });
  const command = (number, command, exit_code, more = {}) =>
    item(number, { type: "command_execution", command, aggregated_output: "out", exit_code, ...more });

  test("gives each call as it was written, with its result", async () => {
    const lookup = { type: "mcp_tool_call", server: "wiki", tool: "lookup", arguments: { page: "tax" } };
    expect(
      await told([
        started("t1"),
        item(0, { type: "reasoning", text: "Thinking it over" }),
        { ...command(1, "/bin/zsh -lc 'make fw'", null), type: "item.started" },
        command(1, "/bin/zsh -lc 'make fw'", 2),
        command(2, String.raw`bash -lc "echo 'a' \"b\" "'$HOME'`, 0),
        command(3, "bash -lc ls", -1, { status: "declined" }),
        item(4, { ...lookup, result: null, error: { message: "No such page" }, status: "failed" }),
        item(5, {
          ...lookup,
          result: { content: [], structured_content: { rate: 23 } },
          status: "completed",
        }),
        item(6, { type: "agent_message", text: "Done." }),
      ]),
    ).toEqual([
      ["shell", "make fw", "out", false],
      ["shell", `echo 'a' "b" $HOME`, "out", true],
      ["shell", "ls", "out", "aborted"],
      ["lookup", { page: "tax" }, "No such page", false],
      ["lookup", { page: "tax" }, '{"rate":23}', true],
      ["assistant", "Done."],
    ]);
  });

  test("keeps threads apart, and loses nothing of one that was resumed", async () => {
    const memory = await openMemory();
    const first = [started("t1"), command(0, "make", 2), started("t2"), command(0, "make", 2)];
    const resumed = [started("t1"), command(0, "make fw", 0)];
    const imported = (records) => memory.transcriptImport({ paths: [saved(records)] });
    expect(await imported(first)).toMatchObject({ runs: 2, tool_calls: 2 });
    expect(await imported(resumed)).toMatchObject({ runs: 0, tool_calls: 1 });
    expect(await imported([...first, ...resumed])).toMatchObject({ runs: 0, tool_calls: 0 });
  });
});

test("Gemini's patches bring a result that was missing, and rewrite nothing that happened", async () => {
  const call = (id, command) => ({ id, name: "run_shell_command", args: { command }, status: "executing" });
  const answer = (id, output) => ({ id, result: [{ functionResponse: { id, response: { output } } }] });
  expect(
    await told([
      { sessionId: "g1", projectHash: "abc" },
      { id: "m1", type: "user", content: [{ text: "Build it." }] },
      { id: "m2", type: "gemini", content: "On it.", toolCalls: [call("c1", "make"), call("c2", "ls")] },
      { $patch: { id: "m2", toolCalls: [answer("c1", "Output: no rule\nExit Code: 2")] } },
      { $patch: { updates: [{ id: "m2", content: "Masked", toolCalls: [answer("c2", "Output: a.c")] }] } },
      { $patch: { id: "m2", toolCalls: [answer("c1", "Output was masked")], removeIds: ["m1"] } },
      { $rewindTo: "m2" },
    ]),
  ).toEqual([
    ["user", "Build it."],
    ["assistant", "On it."],
    ["shell", "make", "no rule", false],
    ["shell", "ls", "a.c", true],
  ]);
});

test("mini-swe-agent's Responses form gives its calls with their results", async () => {
  const call = (call_id, command) => ({
    ...{ type: "function_call", call_id, name: "bash" },
    arguments: JSON.stringify({ command }),
  });
  const result = (call_id, returncode, raw_output) => ({
    ...{ type: "function_call_output", call_id, output: `<returncode>${returncode}</returncode>` },
    extra: { returncode, raw_output },
  });
  const said = { type: "message", role: "assistant", content: [{ type: "output_text", text: "On it." }] };
  const messages = [
    { type: "message", role: "user", content: [{ type: "input_text", text: "Build it." }] },
    { object: "response", output: [{ type: "reasoning" }, said, call("c1", "make"), call("c2", "ls")] },
    result("c1", 2, "no rule\n"),
    result("c2", -1, ""),
    { object: "response", output: [call("c3", "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT")] },
    { role: "exit", content: "the patch" },
  ];
  expect(await told([{ trajectory_format: "mini-swe-agent-1.1", messages }])).toEqual([
    ["user", "Build it."],
    ["assistant", "On it."],
    ["shell", "make", "no rule", false],
    ["shell", "ls", "", "aborted"],
    ["shell", "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT", "the patch", true],
  ]);
});

describe("who spoke", () => {
  test("is understood in a chat, however the role is spelled", async () => {
    const messages = [
      { role: "Developer", content: "Be brief." },
      { role: "User", content: "Is it built?" },
      { role: " Assistant ", content: "Not yet." },
      { role: "model", content: "Now it is." },
    ];
    expect(await told([{ messages }])).toEqual([
      ["user", "Is it built?"],
      ["assistant", "Not yet."],
      ["assistant", "Now it is."],
    ]);
  });

  const both = (field, text) =>
    ["user", "narrator"].map((who) => ({ [field]: who, [text]: `Said by ${who}` }));
  test.each([
    ["a chat", { messages: both("role", "content") }],
    ["Gemini CLI", { sessionId: "s", projectHash: "ab12", messages: both("type", "content") }],
    ["ATIF", { schema_version: "ATIF-v1.6", session_id: "s", agent: {}, steps: both("source", "message") }],
  ])("is named if it is unknown, in %s", async (_, document) => {
    const { skipped } = await (await openMemory()).transcriptImport({ paths: [saved([document])] });
    expect(skipped.map(({ reason }) => reason)).toEqual(["1 item of the unknown type narrator"]);
  });
});

test.each([
  [2, 1],
  ["2", 1],
  ["STATUS_CODE_ERROR", 1],
  ["Error", 1],
  ["1", 0],
])("a tool's span with the status code %j gives %i failed calls", async (code, failed_calls) => {
  const span = otlpSpan(
    { trace: 1, id: 1, at: 0 },
    {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": "deploy",
      "gen_ai.tool.call.result": "No board",
    },
  );
  const paths = [saved([otlpRequest([{ ...span, status: { code } }])])];
  expect(await (await openMemory()).transcriptImport({ paths })).toMatchObject({
    tool_calls: 1,
    failed_calls,
  });
});
