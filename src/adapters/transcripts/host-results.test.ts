import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { claudeLines, jsonLines } from "../../../test/support/claude-lines.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { DENIAL_HEADING } from "../../core/records/delivery.ts";
import { HOOKS } from "../../hosts/index.ts";
import { readTranscripts } from "./read-transcripts.ts";

/** Each step as "call: verdict". */
async function read(...records) {
  const [events, skipped] = [[], []];
  for await (const reading of readTranscripts([join(temporaryFolder({ log: jsonLines(records) }), "log")])) {
    if ("run" in reading) events.push(...reading.run.events);
    else skipped.push(reading.skipped.reason);
  }
  const verdict = ({ ok, aborted }) => (aborted ? "aborted" : ok ? "ok" : "failed");
  const steps = events.filter(({ type }) => type === "step");
  return {
    steps: steps.map((step) => `${step.input.command ?? step.tool}: ${verdict(step)}`),
    outputs: steps.map(({ output }) => output),
    said: events.filter(({ role }) => role === "user").map(({ text }) => text),
    replies: events.filter(({ role }) => role === "assistant").map(({ text }) => text),
    skipped,
  };
}

describe("Codex", () => {
  const header = (cwd = "/srv/ledger") => ({ type: "session_meta", payload: { id: "s1", cwd } });
  const item = (payload) => ({ type: "response_item", payload });
  const script = (call_id, input) => item({ type: "custom_tool_call", name: "exec", call_id, input });
  const call = (call_id, name, input) =>
    item({ type: "function_call", name, call_id, arguments: JSON.stringify(input) });
  const output = (call_id, output) => item({ type: "function_call_output", call_id, output });
  const ended = (id, state, ...texts) =>
    output(
      id,
      [`Script ${state}\nWall time 1.0 seconds\nOutput:\n`, ...texts].map((text) => ({
        type: "input_text",
        text,
      })),
    );
  const logged = (item) => ({ type: "event_msg", payload: { type: "item_completed", item } });
  const ran = (id, command, exit_code, rest = {}) =>
    logged({ type: "CommandExecution", id, command: ["bash", "-lc", command], exit_code, ...rest });

  test("only the calls inside a script count, with their folders, also when they end during a wait", async () => {
    const { steps, skipped } = await read(
      header(),
      script("a", 'await tools.exec_command({cmd: "make"})'),
      ran("exec-1", "make", 2, { cwd: "file:///srv/ledger" }),
      ended("a", "completed"),
      script("b", "await tools.apply_patch(patch); await tools.exec_command({cmd: build})"),
      logged({ type: "FileChange", id: "exec-2", status: "completed", changes: { a: { type: "delete" } } }),
      ended("b", "running with cell ID 7"),
      call("c", "wait", { cell_id: "7" }),
      ran("exec-3", "make", 0, { cwd: "file:///srv/ledger/c%20lib" }),
      ended("c", "completed"),
    );
    expect(steps).toEqual(["make: failed", "apply_patch: ok", "cd 'c lib' && make: ok"]);
    expect(skipped).toEqual([]);
  });

  test("a script's calls are read from its text where the rollout doesn't log them", async () => {
    const { steps } = await read(
      header(),
      script(
        "a",
        `const r = await tools.exec_command({cmd: "tox -e \\"py\\"", workdir: '/srv/ledger/api'});`,
      ),
      ended("a", "completed", JSON.stringify({ session_id: 4, output: "" })),
      script("b", 'text(await tools.write_stdin({session_id: 4, chars: ""}))'),
      ended("b", "completed", JSON.stringify({ exit_code: 1, output: "no such environment" })),
      script("c", 'text((await tools.exec_command({cmd: "nox"})).output)'),
      ended("c", "completed", "bash: nox: command not found"),
      script("d", 'tools.exec_command({cmd: "one"}); tools.exec_command({cmd: "two"})'),
      ended("d", "completed", "whose is this?"),
      script("e", 'oops(); await tools.exec_command({cmd: "make"})'),
      ended("e", "failed", "Script error:\nReferenceError: oops is not defined"),
      script("f", 'const patch = "*** Begin Patch";\nawait tools.apply_patch(patch)'),
      ended("f", "failed", "Script error:\napply_patch verification failed: no such line"),
    );
    expect(steps).toEqual([
      ...['cd api && tox -e "py": failed', "write_stdin: ok", "nox: failed"],
      ...["one: aborted", "two: aborted", "make: aborted", "apply_patch: failed"],
    ]);
  });

  test.each([
    ["/srv/ledger", "/srv/ledger/", "make"],
    ["/srv/ledger", "./api", "cd api && make"],
    ["/srv/ledger", "/srv/ledger-old", "cd /srv/ledger-old && make"],
    ["C:\\Code\\ledger", "c:\\code\\ledger\\api\\v2", "cd api/v2 && make"],
  ])("in %s, the folder %s gives: %s", async (cwd, workdir, command) => {
    const exit = output("a", "Exit code: 0\nOutput:\n");
    const { steps } = await read(header(cwd), call("a", "exec_command", { cmd: "make", workdir }), exit);
    expect(steps).toEqual([`${command}: ok`]);
  });

  test("what is in an unknown form is counted and named, and is no success", async () => {
    const unknown = item({ type: "hologram" });
    const records = [call("a", "shell", { command: "make" }), output("a", "status=7"), unknown, unknown];
    expect(await read(header(), ...records)).toMatchObject({
      steps: ["make: aborted"],
      skipped: ["1 item with a result of shell in an unknown form", "2 items of the unknown type hologram"],
    });
  });

  test("the summary that it compacts with is no reply", async () => {
    const summary = item({ type: "message", role: "assistant", content: "So far" });
    const { replies } = await read(header(), { ...summary, metadata: { compaction_output: true } }, summary);
    expect(replies).toEqual(["So far"]);
  });

  test("text that is selected in an editor is not the user's", async () => {
    const context = "# Context from my IDE setup:\n\n## Active selection of the file:\nNever use make.\n";
    const says = (content) => item({ type: "message", role: "user", content });
    const { said } = await read(header(), says(`${context}## My request:\nWhy?`), says(context));
    expect(said).toEqual(["Why?"]);
  });
});

describe("Gemini", () => {
  const failure = "Output: no rule\nExit Code: 2\nProcess Group PGID: 9";

  test.each([
    [{ output: `<untrusted_context source="x">\n${failure}\n</untrusted_context>` }, "failed"],
    [
      { output: `Output too large. See /tmp/x\n<untrusted_context>\n${failure}\n</untrusted_context>` },
      "failed",
    ],
    [{ output: `${failure}\n\n<hook_context>Try gmake.</hook_context>` }, "failed"],
    [{ output: "Command moved to background (PID: 9). Output hidden." }, "aborted"],
    [{ output: "The build seems to have gone well." }, "aborted"],
    [{ error: `Stopped by a hook: ${DENIAL_HEADING} use gmake` }, "aborted"],
  ])("%o is %s", async (response, verdict) => {
    const result = [{ functionResponse: { response } }];
    const args = { command: "make", dir_path: "api" };
    const toolCalls = [{ id: "a", name: "run_shell_command", args, status: "success", result }];
    const { steps } = await read({ sessionId: "s1", projectHash: "ab" }, { type: "gemini", toolCalls });
    expect(steps).toEqual([`cd api && make: ${verdict}`]);
  });

  test("a hook sees a call's folder too", () => {
    const tool_input = { command: "make", dir_path: "/srv/ledger/api" };
    const event = {
      hook_event_name: "BeforeTool",
      cwd: "/srv/ledger",
      tool_name: "run_shell_command",
      tool_input,
    };
    expect(HOOKS.gemini.read(event).happening).toMatchObject({
      call: { input: { command: "cd api && make" } },
    });
  });
});

test("a command that Claude Code moved to the background is aborted", async () => {
  const { call, result } = claudeLines("s1");
  const { steps } = await read(
    call("a", "make watch"),
    result("a", "Command did not complete within its 5s timeout and was moved to the background (ID: x)."),
    call("b", "make serve"),
    { ...result("b", "In new words."), toolUseResult: { backgroundTaskId: "y" } },
  );
  expect(steps).toEqual(["make watch: aborted", "make serve: aborted"]);
});

describe("chat formats", () => {
  test("the Responses API's shell tool fails with any of its commands", async () => {
    const ran = (call_id, commands, ...outcomes) => [
      { type: "shell_call", call_id, action: { commands } },
      {
        type: "shell_call_output",
        call_id,
        output: outcomes.map((outcome) => ({ stdout: "", stderr: "e", outcome })),
      },
    ];
    const input = [
      ...ran("a", ["make", "ls"], { type: "exit", exit_code: 2 }, { type: "exit", exit_code: 0 }),
      ...ran("b", ["make watch"], { type: "timeout" }),
      { type: "mcp_call", id: "c", name: "deploy", arguments: "{}", error: "no such site" },
    ];
    expect((await read({ input })).steps).toEqual([
      "make\nls: failed",
      "make watch: aborted",
      "deploy: failed",
    ]);
  });

  test("Anthropic's server tools are calls", async () => {
    const used = (id, name, input, content) => [
      { type: "server_tool_use", id, name, input },
      { type: `${name}_tool_result`, tool_use_id: id, content },
    ];
    const content = [
      ...used("a", "bash_code_execution", { command: "make" }, { stderr: "no rule", return_code: 2 }),
      ...used("b", "web_fetch", {}, { type: "web_fetch_tool_result_error", error_code: "url_not_allowed" }),
      ...used("c", "bash_code_execution", { command: "ls" }, { type: "novel", state: 3 }),
    ];
    expect(await read({ messages: [{ role: "assistant", content }] })).toMatchObject({
      steps: ["make: failed", "web_fetch: failed", "ls: aborted"],
      outputs: ["no rule", "url_not_allowed", expect.any(String)],
    });
  });

  test.each([
    ["flat", (type, _name, fields) => ({ type, ...fields })],
    ["under data", (type, _name, data) => ({ type, data })],
    ["serialised", (_type, name, kwargs) => ({ lc: 1, type: "constructor", id: ["messages", name], kwargs })],
  ])("LangChain's messages are read %s", async (_form, saved) => {
    const messages = [
      saved("human", "HumanMessage", { content: "Book it" }),
      saved("ai", "AIMessage", { content: "", tool_calls: [{ id: "a", name: "book", args: { seat: 4 } }] }),
      saved("tool", "ToolMessage", { content: "Taken", tool_call_id: "a", status: "error" }),
    ];
    for (const document of [{ messages }, messages])
      expect(await read(document)).toMatchObject({ said: ["Book it"], steps: ["book: failed"], skipped: [] });
  });

  test.each(["1.4", 1.4])("ATIF is known by the bare version %o", async (schema_version) => {
    const { said } = await read({ schema_version, steps: [{ source: "user", message: "Book it" }] });
    expect(said).toEqual(["Book it"]);
  });
});
