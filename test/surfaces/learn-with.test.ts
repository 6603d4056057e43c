import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { userFolders } from "../../src/adapters/files/user-folders.ts";
import { listTranscripts } from "../../src/adapters/transcripts/list-transcripts.ts";
import { HEADLESS_FOLDER } from "../../src/hosts/headless.ts";
import { chosenOf } from "../../src/surfaces/cli/commands/review-drafts.ts";
import { reflectDaily } from "../../src/surfaces/hooks/full/reflect-daily.ts";
import { reflectionChore } from "../../src/surfaces/http/chores.ts";
import { connectMcp } from "../support/connect-mcp.ts";
import { modelServer } from "../support/model-server.ts";
import { openMemory } from "../support/open-memory.ts";
import { CLI, runCli } from "../support/run-cli.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { startTeam } from "../support/start-team.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";

// The real agents are run in test/real-hosts. Here a script stands in for one that misbehaves.

const WISH = { role: "user", content: "Bitte schreib die Commit-Nachrichten auf Englisch, wir haben Gäste" };
const RULE = {
  kind: "rule",
  title: "Commit-Nachrichten auf Englisch schreiben",
  root_cause: "Nicht alle im Team lesen Deutsch.",
  evidence: [{ record: 1, quote: "Commit-Nachrichten auf Englisch" }],
};
const INVENTED = {
  ...RULE,
  title: "Freitags nie deployen",
  evidence: [{ record: 1, quote: "nie freitags" }],
};
const REPLY = JSON.stringify({ lessons: [RULE, INVENTED] });
const WAITING = { timeout: 60_000, interval: 200 };

function useSettings(settings: object): void {
  mkdirSync(userFolders().config, { recursive: true });
  writeFileSync(join(userFolders().config, "config.json"), JSON.stringify(settings));
}

async function shop() {
  const cwd = temporaryFolder({ "package.json": '{"name":"shop"}' });
  const db = join(temporaryFolder(), "store.db");
  const memory = await openMemory({ db, cwd });
  await memory.retain({ session_id: "s1", messages: [WISH], infer: false });
  return { cwd, db, memory, isDue: async () => (await memory.reflectionPrepare({})).id !== null };
}

/** A PATH on which `claude` is this script and nothing else, or is missing. */
function pathWith(script?: string): { PATH: string } {
  const folder = temporaryFolder(script ? { claude: `#!${process.execPath}\n${script}` } : {});
  if (script) chmodSync(join(folder, "claude"), 0o755);
  return { PATH: folder };
}

const printing = (result: string, is_error = false) =>
  `console.log(${JSON.stringify(JSON.stringify({ result, is_error }))})`;

test("says what it would send, sends nothing unasked, and then lists drafts with their evidence", async () => {
  const { db } = await shop();
  const { model, requests } = await modelServer(REPLY, '{"lessons":[]}');
  useSettings({ model });

  const unasked = await runCli(["learn", "--with", "model", "--db", db]);
  expect(unasked.stdout).toMatch(/sends about [\d,]+ tokens, in 1 digest, to tiny at 127\.0\.0\.1/);
  expect([unasked.stderr, requests]).toEqual([expect.stringContaining("no terminal to ask in"), []]);

  const { code, stdout } = await runCli(["learn", "--with", "model", "--db", db, "--yes"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/1\. Commit-Nachrichten.*Said +"Commit-.*Refused by the checks: 1.*hold the quote/s);
});

test.each([
  ["missing", undefined, "Claude Code is not installed"],
  ["signed out", printing("Not logged in · Please run /login", true), "claude auth login"],
  ["rate-limited", printing("API Error: Request rejected (429)", true), "rate or usage limit"],
  ["hanging", "setInterval(() => {}, 1000)", "did not answer within 0.5 s"],
  ["cut off", printing('{"lessons": [{"kind": "ru'), "cut off"],
  ["answering in prose", printing("I found nothing."), "held no JSON"],
])("an agent that is %s gives a clear error, and the digest stays due", async (state, script, message) => {
  const { db, isDue } = await shop();
  if (state === "hanging") useSettings({ reflection: { timeout_ms: 500 } });
  const ran = await runCli(["learn", "--with", "claude-code", "--db", db, "--yes"], {
    env: pathWith(script),
  });
  expect([ran.code, ran.stderr, await isDue()]).toEqual([1, expect.stringContaining(message), true]);
});

test("an interruption stops the agent and removes its folder, and the digest stays due", async () => {
  const { db, isDue } = await shop();
  const note = join(temporaryFolder(), "note");
  const env = pathWith(
    `require("fs").writeFileSync(${JSON.stringify(note)}, JSON.stringify([process.pid, process.cwd()])); setInterval(() => {}, 1000)`,
  );
  const child = spawn(process.execPath, [CLI, "learn", "--with", "claude-code", "--db", db, "--yes"], {
    env: { ...process.env, ...env },
  });
  const [pid, folder] = await vi.waitFor(() => JSON.parse(readFileSync(note, "utf8")), WAITING);
  child.kill("SIGINT");
  await once(child, "close");
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
  expect([existsSync(folder), await isDue()]).toEqual([false, true]);
});

test("after a failure it shows what it has, and the next run sends only the rest", async () => {
  const { db, memory } = await shop();
  await memory.retain({ project: "till", session_id: "s2", messages: [WISH], infer: false });
  const reply = JSON.stringify({ lessons: [RULE] });
  const { model, requests } = await modelServer(reply, { status: 400 }, reply);
  useSettings({ model });
  const learn = () => runCli(["learn", "--with", "model", "--db", db, "--yes"]);

  expect(await learn()).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/1 draft passed.*1 digest is still due/s),
    stderr: expect.stringContaining("HTTP 400"),
  });
  expect(await learn()).toMatchObject({ code: 0, stdout: expect.stringContaining("read 1 digest") });
  expect(requests).toHaveLength(3);
});

test("the daily run sends nothing of other projects", async () => {
  const { db } = await shop();
  const { model, requests } = await modelServer('{"lessons":[]}');
  useSettings({ model, reflection: { daily: "model" } });
  const { code } = await runCli(["reflect-daily", "--db", db], { cwd: temporaryFolder() });
  expect([code, requests]).toEqual([0, []]);
});

test("the transcript that a killed run leaves with Gemini is passed over", async () => {
  const chats = ["shop", `${HEADLESS_FOLDER}-0a1b2c`].map(
    (name) => `.gemini/tmp/${name}/chats/session.jsonl`,
  );
  const home = temporaryFolder(Object.fromEntries(chats.map((path) => [path, '{"sessionId":"s"}'])));
  const { files } = await listTranscripts([join(home, ".gemini/tmp")]);
  expect(files).toMatchObject([{ path: expect.stringContaining("shop") }]);
});

test("against a server, a local agent answers within the daily cap", async () => {
  const { url, member } = await startTeam();
  const { token, memory } = await member();
  await memory.retain({ project: "shop", session_id: "s1", messages: [WISH], infer: false });
  const env = { ...pathWith(printing(REPLY)), HARDWON_URL: url, HARDWON_TOKEN: token };
  const learn = () => runCli(["learn", "--with", "claude-code", "--yes", "--json"], { env });

  useSettings({ reflection: { daily_token_cap: 100 } });
  expect((await learn()).stderr).toContain("daily cap of 100 tokens leaves no room");
  useSettings({});
  expect((await learn()).json().reflection.created).toMatchObject([
    { title: RULE.title, status: "candidate" },
  ]);
});

test("runs by itself only for a user who opted in, and once a day", async () => {
  const { cwd, db, memory, isDue } = await shop();
  const { model, requests } = await modelServer('{"lessons":[]}');
  const logs = join(userFolders().data, "reflections");
  useSettings({ model });
  await reflectDaily({ db }, cwd, CLI);
  expect(existsSync(logs)).toBe(false);

  useSettings({ model, reflection: { daily: "model" } });
  await reflectDaily({ db }, cwd, CLI);
  await vi.waitFor(async () => expect(await isDue()).toBe(false), WAITING);

  const mark = join(temporaryFolder(), "started");
  const marker = temporaryFolder({ "cli.js": `require("fs").writeFileSync(${JSON.stringify(mark)}, "")` });
  await reflectDaily({ db }, cwd, join(marker, "cli.js"));
  await runCli(["--version"]);
  await memory.close();
  expect([existsSync(mark), requests.length]).toEqual([false, 1]);
});

test("a server reflects on its schedule", async () => {
  const chores = [{ ...reflectionChore(1), everyMs: 100 }];
  const { memory } = await (await startTeam({ chores }, { model: scriptedModel(REPLY) })).member();
  await memory.retain({ project: "shop", session_id: "s1", messages: [WISH], infer: false });
  await vi.waitFor(async () => {
    const { lessons } = await memory.lessonList({ project: "shop" });
    expect(lessons).toMatchObject([{ title: RULE.title, status: "candidate" }]);
  }, WAITING);
});

test("in a session, the digest is of that session's project", async () => {
  const { cwd, db } = await shop();
  const digestIn = async (folder: string) =>
    (await (await connectMcp(["--db", db], folder)).callTool({ name: "reflection_prepare" }))
      .structuredContent;
  expect((await digestIn(cwd)).prompt).toContain(WISH.content);
  expect((await digestIn(temporaryFolder())).id).toBeNull();
});

test("the MCP prompt names only tools that are offered", async () => {
  const client = await connectMcp(["--db", join(temporaryFolder(), "store.db")]);
  const { messages } = await client.getPrompt({ name: (await client.listPrompts()).prompts[0].name });
  const offered = (await client.listTools()).tools.map(({ name }) => name);
  expect(offered).toEqual(expect.arrayContaining(messages[0].content.text.match(/reflection_\w+/g)));
});

test.each([
  ["1 3-4", ["a", "c", "d"]],
  ["all", ["a", "b", "c", "d"]],
  ["2,2", ["b"]],
  ["", []],
  ["5", undefined],
  ["all but 2", undefined],
])('the answer "%s" chooses %j', (answer, chosen) => {
  expect(chosenOf(["a", "b", "c", "d"], answer)).toEqual(chosen);
});
