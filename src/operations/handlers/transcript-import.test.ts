import { execFileSync } from "node:child_process";
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { claudeLines, jsonLines } from "../../../test/support/claude-lines.ts";
import { openContext, openMemory } from "../../../test/support/open-memory.ts";
import { sessionHistory } from "../../../test/support/session-history.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { frame } from "../../screening/frame.ts";

const fixture = (name) =>
  readFileSync(new URL(`../../../test/fixtures/transcripts/${name}`, import.meta.url), "utf8");
const { user, call, result } = claudeLines("s1");
const session = [user("Build it"), call("a", "make"), result("a", "Exit code 2\nno rule", true)];

async function setUp(files, options = {}) {
  const [folder, home] = [temporaryFolder(files), temporaryFolder()];
  const db = join(home, "store.db");
  const memory = await openMemory({ db, ...options });
  const context = await openContext({ db });
  const texts = async (id = "s1") => (await sessionHistory(context, id)).map((entry) => entry.memory.text);
  const run = (input = {}) => memory.transcriptImport({ paths: [folder], ...input });
  return { folder, home, db, memory, context, runs: context.store.runs, texts, run };
}

test("messages and steps become dated memories, and importing twice or a copy adds nothing", async () => {
  const { folder, context, run } = await setUp({ "s.jsonl": jsonLines(session) });
  expect(await run()).toMatchObject({ runs: 1, tool_calls: 1, failed_calls: 1, duplicates: 0, skipped: [] });
  writeFileSync(join(folder, "copy.jsonl"), jsonLines(session));
  expect(await run()).toMatchObject({ runs: 0, tool_calls: 0, failed_calls: 0, duplicates: 2 });
  expect(await sessionHistory(context, "s1")).toMatchObject([
    { memory: { text: "Build it", origin: "person", observation_date: "2025-03-04T10:00:00.000Z" } },
    {
      memory: { text: "$ make\nno rule", origin: "tool", metadata: { tool: "shell", ok: false } },
      step: { output: "no rule", exit_code: 2 },
    },
  ]);
});

test("a file that grew adds its new part, and the result of a call that had none", async () => {
  const { folder, runs, texts, run } = await setUp({ "s.jsonl": jsonLines(session.slice(0, 2)) });
  expect(await run()).toMatchObject({ tool_calls: 1, failed_calls: 0 });
  const [before] = await runs.changedSince(0);
  const [waiting] = await runs.steps(before.id);
  expect(waiting.aborted).toBe(true);

  appendFileSync(
    join(folder, "s.jsonl"),
    jsonLines([session[2], call("b", "make all"), result("b", "done")]),
  );
  expect(await run()).toMatchObject({ runs: 0, updated: 1, duplicates: 0, tool_calls: 1, failed_calls: 1 });
  expect(await texts()).toEqual(["Build it", "$ make\nno rule", "$ make all\ndone"]);
  expect(await runs.changedSince(before.revision)).toHaveLength(1);
  expect(await runs.steps(before.id, { after: waiting.position })).toHaveLength(2);
});

test("a resumed session's replay adds nothing, while another session with the same call ids does", async () => {
  const replay = [...session.map((line) => ({ ...line, sessionId: "s2" })), claudeLines("s2").user("Go on")];
  const { texts, run } = await setUp({
    "1.jsonl": jsonLines(session),
    "2.jsonl": jsonLines(replay),
    "3.jsonl": jsonLines([claudeLines("s3").call("a", "make")]),
  });
  expect(await run()).toMatchObject({ runs: 3, tool_calls: 2 });
  expect(await texts("s2")).toEqual(["Go on"]);
});

test("a chat with no id is known by its content as it grows, and one with other results is another", async () => {
  const chat = JSON.parse(fixture("openai-chat.json"));
  const { folder, run } = await setUp({ "a.json": JSON.stringify(chat.slice(0, 3)) });
  await run();
  writeFileSync(join(folder, "a.json"), JSON.stringify(chat));
  expect(await run()).toMatchObject({ runs: 0, updated: 1, tool_calls: 1, failed_calls: 1 });
  writeFileSync(join(folder, "b.json"), JSON.stringify(chat.slice(0, 4)));
  writeFileSync(join(folder, "c.json"), JSON.stringify(chat).replace("Ran 4", "Ran 5"));
  expect(await run()).toMatchObject({ runs: 1, duplicates: 2, tool_calls: 2 });
});

test("two attempts at a task are two runs, and an embedded subagent counts with its parent", async () => {
  const first = JSON.parse(fixture("atif.json"));
  const second = {
    ...first,
    steps: first.steps.slice(2),
    subagent_trajectories: [{ ...first, steps: [{ source: "agent", message: "Found it." }] }],
  };
  const { runs, run } = await setUp({ "runs.jsonl": jsonLines([first, second]) });
  expect(await run()).toMatchObject({ runs: 2, tool_calls: 4 });
  expect(await runs.bySession("atif-1")).toHaveLength(3);
});

test("two imports at once store each event once", async () => {
  const { folder, db, texts, run } = await setUp({ "s.jsonl": jsonLines(session) });
  const other = await openMemory({ db });
  const results = await Promise.all([run(), other.transcriptImport({ paths: [folder] })]);
  expect(results.map((counts) => counts.tool_calls).sort()).toEqual([0, 1]);
  expect(await texts()).toHaveLength(2);
});

test("what was retracted is not returned, and a re-import does not revive it", async () => {
  const { folder, context, runs, texts, run } = await setUp({ "s.jsonl": jsonLines(session.slice(0, 2)) });
  await run();
  const [{ id }] = await runs.bySession("s1");
  await context.store.memories.setState(await runs.memoryIds(id), "retracted");
  appendFileSync(join(folder, "s.jsonl"), jsonLines([session[2], user("Again")]));
  await run();
  expect([await runs.steps(id), await texts(), (await runs.get([id]))[0].task]).toEqual([[], ["Again"], ""]);
});

test("no secret reaches the disk, not even where a huge output is cut", async () => {
  const token = `gh${"p"}_${"Zq8xK2mV9".repeat(4)}`;
  const huge = `${"x ".repeat(3990)}${token} ${"y ".repeat(50_000)}the end`;
  const lines = [
    user(`Use ${token} ${frame("a lesson", "INJECTED")}`),
    call("a", `T=${token} make`),
    result("a", huge),
  ];
  const { home, texts, run } = await setUp({ "s.jsonl": jsonLines(lines) });
  await run();
  expect((await texts())[1]).toMatch(/characters left out\]\n[y ]+the end$/);
  const disk = readdirSync(home).map((name) => readFileSync(join(home, name), "latin1"));
  expect(disk.join("")).not.toMatch(/Zq8xK2mV9|INJECTED/i);
});

test("a run's project is its folder's remote; a named project overrides, and the caller's folder never does", async () => {
  const checkout = temporaryFolder();
  execFileSync("git", ["init", "-q"], { cwd: checkout });
  execFileSync("git", ["remote", "add", "origin", "git@example.com:acme/ledger.git"], { cwd: checkout });
  const files = {
    "1.jsonl": jsonLines([claudeLines("s1", { cwd: checkout }).user("Go")]),
    "2.jsonl": jsonLines([claudeLines("s2", { cwd: "." }).user("Go")]),
  };
  const projects = async ({ runs, run }, input) => {
    await run(input);
    return (await runs.changedSince(0)).map((stored) => stored.project);
  };
  expect(await projects(await setUp(files, { cwd: checkout }))).toEqual(["example.com/acme/ledger", null]);
  expect(await projects(await setUp(files), { project: "mine" })).toEqual(["mine", "mine"]);
});

test("verdicts reach runs that were imported earlier, and one that matches nothing is reported", async () => {
  const { memory, runs, run } = await setUp({ "run.json": fixture("mini-swe-agent.json") });
  await run();
  const outcomes = join(
    temporaryFolder({ "o.csv": "instance_id,resolved\nacme__ledger-12,True\nz,False" }),
    "o.csv",
  );
  expect(await memory.transcriptImport({ paths: [], outcomes })).toMatchObject({
    verdicts: 1,
    warnings: [{ code: "outcomes_unmatched" }],
  });
  expect(await runs.bySession("acme__ledger-12")).toMatchObject([{ outcome: "succeeded" }]);
});

test("a path that doesn't exist changes nothing", async () => {
  const { folder, runs, run } = await setUp({ "s.jsonl": jsonLines(session) });
  const missing = join(folder, "missing");
  for (const input of [{ paths: [folder, missing] }, { outcomes: missing }]) {
    await expect(run(input)).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining(missing),
    });
  }
  expect(await runs.changedSince(0)).toEqual([]);
});

test("with no paths it reads each host's folder, and passes over what else they keep there", async () => {
  const { folder, memory, runs } = await setUp({
    "claude/projects/p/s.jsonl": fixture("claude-project.jsonl"),
    "claude/projects/p/sessions-index.json": "{}",
    "codex/sessions/2025/03/04/rollout.jsonl": fixture("codex.jsonl"),
    ".gemini/tmp/p/chats/session.json": fixture("gemini.json"),
    ".gemini/tmp/p/.project_root": "/srv/noted",
    ".gemini/tmp/p/logs.json": "[]",
  });
  vi.stubEnv("CLAUDE_CONFIG_DIR", join(folder, "claude"));
  vi.stubEnv("CODEX_HOME", join(folder, "codex"));
  vi.stubEnv("GEMINI_CLI_HOME", folder);
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await memory.transcriptImport({})).toMatchObject({ runs: 3, tool_calls: 6, skipped: [] });
  expect(await runs.bySession("gemini-1")).toMatchObject([{ project: "/srv/noted" }]);
});
