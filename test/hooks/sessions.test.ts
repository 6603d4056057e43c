import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { HOST_EVENTS } from "../hosts/host-events.ts";
import { CLI, runCli } from "../support/run-cli.ts";
import { agentSession, approvedRule, project, workplace } from "./agent-session.ts";

const ok = { code: 0, output: "done" };

function filesIn(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true }).map((path) => join(folder, `${path}`));
  return paths.filter((path) => statSync(path).isFile());
}

test("a rule surfaces before its call and no other, and ignoring it is no failure of its own", async () => {
  const place = workplace();
  const memory = await place.open();
  const { id } = await approvedRule(memory, "Run `make fw` only with `BOARD=rev2`.");
  const session = place.session("claude-code");
  await session.start();

  expect((await session.run("make docs", ok)).before).toBe("");
  expect((await session.run("make fw", { code: 2, output: "wrong board" })).before).toContain("BOARD=rev2");
  await session.stop();

  const { deliveries } = await memory.call("delivery_list", {});
  expect(deliveries.find(({ occasion }) => occasion === "caution")).toMatchObject({
    query: "make fw",
    items: [{ id, followed: false }],
  });
  expect(await memory.lessonGet({ id })).toMatchObject({ status: "canary", uses: 0 });
});

test("a lesson comes again after compaction and in a subagent, and not on ordinary turns", async () => {
  const place = workplace();
  const { id } = await approvedRule(await place.open(), "Database migrations must be reversible.");
  const session = place.session("claude-code");

  expect(await session.prompt("Write the database migrations")).toContain(id);
  expect(await session.prompt("Now the other database migrations")).toBe("");
  expect(await session.compact()).toContain(id);
  expect((await session.send({ hook_event_name: "SubagentStart", agent_id: "a1" })).context).toContain(id);
  expect(await session.prompt("Check the database migrations")).toBe("");
});

test("Gemini is briefed again when its transcript shows a compression, and is told how to read a bracket", async () => {
  const place = workplace();
  const { id } = await approvedRule(await place.open(), "Install `numpy<2` here.");
  const session = place.session("gemini");
  const transcript_path = join(place.home, "chat.jsonl");
  const send = async (payload: { hook_event_name: string }) =>
    (await session.send({ ...payload, transcript_path })).context;
  const next = () => send(HOST_EVENTS.gemini.prompt("Go on"));
  expect(await send(HOST_EVENTS.gemini.start())).toMatch(/numpy<2[\s\S]*&lt; stands for the less-than sign/);

  const announced = {
    hook_event_name: "PreCompress",
    trigger: "auto",
    session_id: session.id,
    cwd: place.folder,
  };
  await runCli(["hook", "gemini"], { env: place.env, stdin: JSON.stringify(announced) });
  expect(await next()).toBe("");

  const reply = { type: "gemini", content: [{ text: "Got it. Thanks for the additional context!" }] };
  writeFileSync(transcript_path, JSON.stringify(reply));
  expect([await next(), await next()]).toEqual([expect.stringContaining(id), ""]);
});

test("a correction becomes a proposed rule, which one command confirms", async () => {
  const place = workplace();
  const first = place.session("claude-code");
  await first.prompt("Use pnpm here, never npm.");
  await first.stop();
  await first.prompt("Thanks");
  const [, id = ""] = /hardwon approve (\S+)/.exec(first.notices.join()) ?? [];

  expect((await place.session("codex").run("npm install", ok)).before).toBe("");
  expect((await place.cli("approve", id, "--yes")).code).toBe(0);
  expect((await place.session("codex").run("npm install", ok)).before).toContain("pnpm");
});

test("what one session leaves open is in the next one's briefing", async () => {
  const place = workplace();
  const first = place.session("claude-code");
  await first.prompt("Fix the login form. We still need to rotate the staging certificate.");
  await first.endTurn();
  expect(await place.session("gemini").start()).toContain("rotate the staging certificate");
});

test("what was said through one host is flushed, and read by a new process", async () => {
  const place = workplace();
  const session = place.session("claude-code");
  await session.prompt("region is eu-west");
  await session.prompt("timeout is 45 s");

  const late = await place.cli("flush", "--timeout", "0", "--json");
  expect([late.code, late.json().pending]).toEqual([1, 2]);
  expect((await place.cli("flush", "--json")).json()).toMatchObject({ stored: 2, pending: 0 });
  expect((await place.cli("recall", "region")).stdout).toContain("eu-west");
  expect((await place.cli("recall", "timeout")).stdout).toContain("45 s");
});

test("importing a captured session's transcript adds nothing", async () => {
  const place = workplace();
  const session = place.session("claude-code");
  const transcript_path = join(place.home, "session.jsonl");
  const events = HOST_EVENTS["claude-code"];
  const line = (type: string, content: unknown, index: number) =>
    JSON.stringify({
      type,
      uuid: `u${index}`,
      sessionId: session.id,
      cwd: place.folder,
      timestamp: new Date(),
      message: { role: type, content },
    });
  writeFileSync(
    transcript_path,
    [
      line("user", "List the files", 1),
      line("assistant", [{ type: "tool_use", id: "toolu_1", name: "Bash", input: { command: "ls" } }], 2),
      line("user", [{ type: "tool_result", tool_use_id: "toolu_1", content: "done" }], 3),
      line("assistant", [{ type: "text", text: "There they are." }], 4),
    ].join("\n"),
  );
  for (const payload of [
    events.prompt("List the files"),
    events.after({ command: "ls", id: "toolu_1", ...ok }),
    ...events.stop("There they are."),
  ])
    await session.send({ ...payload, transcript_path });

  await place.cli("flush");

  const memory = await place.open();
  expect(await memory.transcriptImport({ paths: [transcript_path] })).toMatchObject({ tool_calls: 0 });
  expect((await memory.memoryList({ kinds: ["episode"] })).memories).toHaveLength(3);
});

test("an exit code that Codex keeps from its hook is taken from its transcript", async () => {
  const place = workplace();
  const session = place.session("codex");
  const transcript_path = join(place.home, "rollout.jsonl");
  const items = [
    { type: "session_meta", payload: { id: session.id, cwd: place.folder } },
    {
      type: "response_item",
      payload: { type: "function_call", name: "shell", call_id: "c1", arguments: '{"command":"./check"}' },
    },
    {
      type: "response_item",
      payload: { type: "function_call_output", call_id: "c1", output: "Exit code: 3\nOutput:\nnope" },
    },
  ];
  writeFileSync(
    transcript_path,
    items.map((item) => JSON.stringify({ timestamp: new Date(), ...item })).join("\n"),
  );
  await session.send({
    ...HOST_EVENTS.codex.after({ command: "./check", id: "c1", ...ok }),
    tool_response: "nope",
    transcript_path,
  });
  await place.cli("flush");
  expect((await (await place.open()).memoryList({ kinds: ["episode"] })).memories).toMatchObject([
    { metadata: { ok: false } },
  ]);
});

test("no secret reaches the disk, however long the output around it", async () => {
  const place = workplace();
  const secret = ["ghp", "Zx81kQ".repeat(6)].join("_");
  const session = place.session("claude-code");
  await session.prompt(`Deploy with ${secret}`);
  await session.run(`TOKEN=${secret} ./deploy`, {
    code: 1,
    output: `${"x ".repeat(3965)}${secret} ${"y ".repeat(50_000)}`,
  });

  const written = filesIn(place.home)
    .map((path) => readFileSync(path, "utf8"))
    .join();
  expect(written).toContain("./deploy");
  expect(written).not.toContain("Zx81kQ");
});

test("a session in 30 folders leaves the repository as it was", async () => {
  const place = workplace();
  const folders = Array.from({ length: 30 }, (_, index) => join(place.folder, `part-${index}`));
  for (const folder of folders) mkdirSync(folder);
  const snapshot = () => filesIn(place.folder).map((path) => [path, statSync(path).mtimeMs]);
  const before = snapshot();

  const session = place.session("claude-code");
  await session.start();
  for (const [index, cwd] of folders.entries())
    await session.send({
      ...HOST_EVENTS["claude-code"].after({ command: "ls", id: `call-${index}`, ...ok }),
      cwd,
    });
  await session.stop();

  expect(snapshot()).toEqual(before);
  expect(place.git("status", "--porcelain")).toBe("");
  expect((await (await place.open()).projectList()).projects).toHaveLength(1);
});

test("pausing and excluding a project stop capture, until they are undone", async () => {
  const place = workplace();
  const other = project("website").folder;
  await place.cli("pause");
  await place.session("codex", other).prompt("said while paused");
  await place.cli("resume");
  expect((await place.cli("pause", "--project", "--json")).json()).toEqual({
    paused: false,
    excluded: ["example.com/acme/firmware"],
  });
  await place.session("codex", join(place.folder, "src")).prompt("said while excluded");
  await place.session("codex", other).prompt("said elsewhere");
  await place.cli("resume", "--project");
  await place.session("codex").prompt("said afterwards");

  await place.cli("flush");
  const { memories } = (
    await place.cli("call", "memory_list", '{"kinds":["episode"]}', "--all-projects", "--json")
  ).json();
  expect(memories.map(({ text }: { text: string }) => text).sort()).toEqual([
    "said afterwards",
    "said elsewhere",
  ]);
});

test("Claude Code's hooks do nothing when Cursor runs them", async () => {
  const { env, folder, cli } = workplace();
  const payload = {
    session_id: "s",
    cwd: folder,
    cursor_version: "3.1.0",
    hook_event_name: "UserPromptSubmit",
    prompt: "hello",
  };
  expect((await runCli(["hook", "claude-code"], { env, stdin: JSON.stringify(payload) })).json()).toEqual({});
  expect((await cli("flush", "--json")).json().stored).toBe(0);
});

test("a job's file lists each of its sessions once", async () => {
  const { env, folder, home } = workplace();
  const HARDWON_JOB_FILE = join(home, "job");
  const sessions = [1, 2].map(() => agentSession("codex", folder, { ...env, HARDWON_JOB_FILE }));
  for (const session of sessions) await session.run("ls", ok);
  expect(readFileSync(HARDWON_JOB_FILE, "utf8")).toBe(sessions.map(({ id }) => `${id}\n`).join(""));
});

test("the hooks' bundle holds no zod, kysely or transcript reader, and loads no part of the full one", () => {
  const code = filesIn(join(dirname(CLI), "..", "hook"))
    .map((path) => readFileSync(path, "utf8"))
    .join("\n");
  expect(code).toContain("session_record");
  expect(code).not.toMatch(/session_meta|isSidechain|projectHash|archived_sessions/);
  expect(code).not.toMatch(
    /ZodType|selectFrom|["'`](?:zod|kysely|semver|unbash|commander)["'`/]|(?:from|import|require)\(?["'`]\.\.\//,
  );
});

test("calls that share an id are all kept, and one that is reported twice is kept once", async () => {
  const place = workplace();
  const session = place.session("codex");
  for (const command of ["make a", "make b", "make b"])
    await session.send(HOST_EVENTS.codex.after({ command, id: "call_0", ...ok }));
  const { memories } = (await place.cli("memories", "--json")).json();
  expect(memories).toHaveLength(2);
});
