import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { claudeLines, jsonLines } from "../../../test/support/claude-lines.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { readTranscripts } from "./read-transcripts.ts";

const FIXTURES = fileURLToPath(new URL("../../../test/fixtures/transcripts", import.meta.url));
const fixture = (name) => readFileSync(join(FIXTURES, name), "utf8");

async function read(path) {
  const [runs, skipped] = [[], []];
  for await (const reading of readTranscripts([path])) {
    if ("run" in reading) runs.push(reading.run);
    else skipped.push(reading.skipped);
  }
  return { runs, skipped, steps: runs.flatMap((run) => run.events.filter((event) => event.type === "step")) };
}
const readContent = (content, name = "file") => read(join(temporaryFolder({ [name]: content }), name));

// Each fixture tells the same story in another format, and marks what must be left out as HOST-TEXT.
describe.each(readdirSync(FIXTURES))("%s", (name) => {
  test("gives the task, the calls and their bare results, and none of the host's text", async () => {
    const { runs, steps, skipped } = await readContent(fixture(name));
    expect(skipped).toEqual([]);
    expect(runs).toMatchObject([{ task: "Get the ledger tests to run.", outcome: "unknown" }]);
    expect(steps.map(({ tool, input, output, ok, aborted }) => [tool, input, output, ok, aborted])).toEqual([
      ["shell", { command: "pytest -q" }, "bash: pytest: command not found", false, undefined],
      ["shell", { command: "python3 -m unittest" }, "Ran 4 tests\nOK", true, undefined],
    ]);
    expect(runs[0].events.filter((event) => event.role === "user")).toHaveLength(1);
    expect(runs[0].events.filter((event) => event.text === "The tests pass with unittest.")).toHaveLength(1);
    expect(JSON.stringify(runs)).not.toContain("HOST-TEXT");
  });

  test("reads the same with CRLF and a byte order mark, in UTF-16, zipped, and between a banner and NULs", async () => {
    const text = fixture(name);
    const [{ events }] = (await readContent(text)).runs;
    const saved = [
      await readContent(`\ufeff${text.replaceAll("\n", "\r\n")}`),
      await readContent(Buffer.from(`\ufeff${text}`, "utf16le")),
      await readContent(gzipSync(text), "file.gz"),
      await readContent(gzipSync(text)),
      await readContent(text.replaceAll("\n", "\r")),
      await readContent(`Starting the agent\n${text}${"\0".repeat(64)}`),
    ];
    for (const { runs } of saved) expect(runs[0].events).toEqual(events);
  });
});

test.each([
  ["claude-project.jsonl", { path: "/Users/dev/ledger" }, { os: "macos", "git.branch": "main" }],
  [
    "codex-bare.jsonl",
    { path: "/home/dev/ledger", remote: "git@example.com:acme/ledger.git" },
    { os: "linux", shell: "zsh", "git.branch": "main" },
  ],
  ["gemini.json", { path: "/home/dev/ledger" }, { os: "linux" }],
  ["mini-swe-agent.json", { name: "acme/ledger" }, { os: "linux", arch: "x64" }],
  ["swe-agent.traj", { name: "acme/ledger" }, {}],
])("%s shows its project and environment", async (name, project, environment) => {
  const [run] = (await read(join(FIXTURES, name))).runs;
  expect([run.project, run.environment]).toEqual([project, environment]);
});

test("a runtime's version counts when a command reported it, and not when a file mentions it", async () => {
  const { call, result } = claudeLines("s");
  const lines = [
    call("a", "node -v"),
    result("a", "v20.1.0"),
    call("b", "cat notes"),
    result("b", "Python 2.7.1"),
  ];
  expect((await readContent(jsonLines(lines))).runs[0].environment).toEqual({
    os: "linux",
    "runtime.node": "20.1.0",
  });
});

describe("many chats in one file", () => {
  const chat = JSON.parse(fixture("openai-chat.json"));
  const other = [{ role: "user", content: 'A "quoted" ] bracket \\' }, ...chat];
  const wrapped = [{ messages: chat }, { traj: other }];
  test.each([
    ["a list of objects", JSON.stringify(wrapped, null, 1)],
    ["a list of lists", JSON.stringify([chat, other], null, 1)],
    ["a list with an item on each line", `[\n${wrapped.map((run) => JSON.stringify(run)).join(",\n")}\n]`],
    ["an object around a list", JSON.stringify({ results: wrapped })],
    ["lines of objects", jsonLines(wrapped)],
    ["lines of lists", jsonLines([chat, other])],
  ])("as %s", async (_layout, text) => {
    const { runs, steps, skipped } = await readContent(text);
    expect([runs.length, steps.length, skipped]).toEqual([2, 4, []]);
  });
});

test("files that were joined give each of their runs, with or without line breaks", async () => {
  const codex = fixture("codex.jsonl");
  const { id } = JSON.parse(codex.split("\n")[0]).payload;
  const chat = JSON.stringify({ messages: JSON.parse(fixture("openai-chat.json")) });
  const joined = [
    codex,
    codex.replaceAll(id, "another"),
    fixture("claude-project.jsonl"),
    fixture("gemini.jsonl"),
    chat,
  ].join("\ufeff");
  for (const text of [joined, joined.replaceAll("\n", "")]) {
    const { runs, steps, skipped } = await readContent(text);
    expect(runs.map(({ source }) => source).sort()).toEqual([
      "claude-code",
      "codex",
      "codex",
      "gemini-cli",
      "openai-chat",
    ]);
    expect([steps.length, skipped]).toEqual([10, []]);
  }
});

test("Python's NaN is read as null, except in a string", async () => {
  const { runs, skipped } = await readContent(
    '{"cost": NaN, "messages": [{"role": "user", "content": "Why NaN, ]?"},]}',
  );
  expect([runs[0].task, skipped]).toEqual(["Why NaN, ]?", []]);
});

test("a deeply nested input is kept as text, and a line that is too deep for that costs only itself", async () => {
  const { call, user } = claudeLines("s");
  const nested = (id, depth) =>
    JSON.stringify(call(id, ""))
      .replace('{"command":""}', `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`)
      .replace("Bash", "Deep");
  const { runs, steps, skipped } = await readContent(
    [nested("a", 1500), nested("b", 200_000), JSON.stringify(user("Go on"))].join("\n"),
  );
  const asText = { input: expect.stringMatching(/^{"a":/) };
  // Newer Nodes write JSON of any depth, and then no line is too deep.
  const expected =
    skipped.length === 0 ? [[asText, asText], []] : [[asText], [{ reason: "line 2: nested too deeply" }]];
  expect([runs[0].task, steps, skipped]).toMatchObject(["Go on", ...expected]);
});

test("a subagent is a run of its own in its parent's session, and its prompt is not the person's", async () => {
  const child = JSON.parse(fixture("atif.json"));
  const parent = {
    ...child,
    session_id: "parent",
    steps: child.steps.slice(0, 1),
    subagent_trajectories: [child],
  };
  const sub = claudeLines("parent", { isSidechain: true, agentId: "a1" });
  const lines = [claudeLines("parent").user("Go"), sub.user("Look"), sub.call("a", "ls")];
  for (const text of [JSON.stringify(parent), jsonLines(lines)]) {
    const { runs } = await readContent(text);
    expect(runs.map((run) => [run.session_id, run.events.some((event) => event.role === "user")])).toEqual([
      ["parent", true],
      ["parent", false],
    ]);
  }
});

test("a command that Codex polls gets all of its output and its exit code", async () => {
  const exchange = (call_id, name, input, output) => [
    {
      type: "response_item",
      payload: { type: "function_call", call_id, name, arguments: JSON.stringify(input) },
    },
    { type: "response_item", payload: { type: "function_call_output", call_id, output } },
  ];
  const { steps } = await readContent(
    jsonLines([
      ...exchange("a", "exec_command", { cmd: "make" }, "Process running with session ID 7\nOutput:\ncc\n"),
      ...exchange("b", "write_stdin", { session_id: 7 }, "Process exited with code 2\nOutput:\nld failed"),
    ]),
  );
  expect(steps[0]).toMatchObject({
    input: { command: "make" },
    output: "cc\nld failed",
    ok: false,
    exit_code: 2,
  });
});

test("a long session comes in parts that lose no call", async () => {
  const { call, result } = claudeLines("s");
  const lines = Array.from({ length: 60 }, (_, n) => [
    call(`c${n}`, "ls"),
    result(`c${n}`, "é".repeat(100_000)),
  ]);
  const { runs, steps } = await readContent(jsonLines(lines.flat()));
  expect(runs.length).toBeGreaterThan(1);
  expect(steps.map((step) => step.output)).toEqual(Array(60).fill("é".repeat(100_000)));
});

test("a large document gives each of its runs whole, and a large run stays one", async () => {
  const messages = (n) => [
    { role: "user", content: `Task ${n}` },
    { role: "assistant", content: "a".repeat(400_000) },
  ];
  const chats = Array.from({ length: 24 }, (_, n) => messages(n));
  const many = await readContent(JSON.stringify({ results: chats.map((traj) => ({ traj })) }));
  expect(many.runs.map(({ task, events }) => [task, events.length])).toEqual(
    chats.map((_, n) => [`Task ${n}`, 2]),
  );
  const one = await readContent(JSON.stringify({ run: { messages: chats.flat(), reward: 1 } }));
  expect(one.runs.map(({ outcome, events }) => [outcome, events.length])).toEqual([["succeeded", 48]]);
});

test("faults are named by line without quoting the file, and the rest is read", async () => {
  const lines = fixture("claude-project.jsonl").split("\n");
  const folder = temporaryFolder({
    "a.jsonl": ['{"hunter2', ...lines.slice(0, 4), "hunter2", ...lines.slice(4)].join("\n"),
    "b.json": '{\n  "messages": [\n    hunter2\n  ]\n}',
    "c.json": '{ "name": "a package" }',
    "d.jsonl": "",
    "e.json": `[\n{ "messages": ${JSON.stringify(JSON.parse(fixture("openai-chat.json")))} },\n{ "messages": [`,
    "notes.md": "# Notes",
  });
  symlinkSync(folder, join(folder, "loop"));
  const { steps, skipped } = await read(folder);
  expect(steps).toHaveLength(4);
  expect(skipped).toEqual([
    { path: join(folder, "a.jsonl"), reason: "line 1: the JSON is cut off" },
    { path: join(folder, "a.jsonl"), reason: "line 6: not valid JSON" },
    { path: join(folder, "b.json"), reason: "line 3: not valid JSON" },
    { path: join(folder, "c.json"), reason: expect.stringContaining("not a transcript") },
    { path: join(folder, "d.jsonl"), reason: "is empty" },
    { path: join(folder, "e.json"), reason: "line 3: the JSON is cut off" },
  ]);
});

describe("bytes that aren't valid", () => {
  const { user } = claudeLines("s");
  const said = ({ runs }) => runs.flatMap(({ events }) => events.map(({ text }) => text));
  const named = (line) => [
    { path: expect.any(String), reason: expect.stringMatching(`^line ${line}: .*UTF-8`) },
  ];
  /** Saves the text with `bad` in place of BAD. */
  const damaged = (text, encode, bad) => {
    const [before, after] = text.split("BAD").map(encode);
    return Buffer.concat([before, Buffer.from(bad), after]);
  };
  const utf8 = (text) => Buffer.from(text);
  const utf16le = (text) => Buffer.from(text, "utf16le");

  test.each([
    ["UTF-8", utf8, [0xe9]],
    ["UTF-16LE", utf16le, [0x00, 0xd8]],
    ["UTF-16BE", (text) => utf16le(text).swap16(), [0xdc, 0x00]],
  ])("cost only their line in %s, wherever the file's chunks end", async (_name, encode, bad) => {
    for (const shift of ["a", "ab", "abc", "abcd"]) {
      const texts = [`${shift}${"😀".repeat(300_000)}`, "caf BAD", "Kept \ufffd as written", "naïve"];
      const read = await readContent(
        damaged(`\ufeff${jsonLines(texts.map((text) => user(text)))}`, encode, bad),
      );
      expect(said(read)).toEqual(texts.toSpliced(1, 1));
      expect(read.skipped).toEqual(named(2));
    }
  });

  const chats = (length) =>
    Array.from({ length }, (_, n) => ({
      messages: [{ role: "user", content: n === length - 1 ? "BAD" : "a".repeat(400_000) }],
    }));
  const lineOfFault = (text) => text.split("BAD")[0].split("\n").length;

  test("cost only their run in a list that spans many lines", async () => {
    const text = JSON.stringify(chats(3), null, 1);
    const { runs, skipped } = await readContent(damaged(text, utf8, [0xff]));
    expect([runs.length, skipped]).toEqual([2, named(lineOfFault(text))]);
  });

  test("are named by their own line in a document that is read in pieces", async () => {
    const text = JSON.stringify({ results: chats(24) }, null, 1);
    expect((await readContent(damaged(text, utf8, [0xff]))).skipped).toEqual(named(lineOfFault(text)));
  });

  test("at the end of a file that was cut in a character cost only the last line", async () => {
    const read = await readContent(utf8(`${JSON.stringify(user("Go"))}\n{"text":"é`).subarray(0, -1));
    expect([said(read), read.skipped]).toEqual([["Go"], named(2)]);
  });
});
