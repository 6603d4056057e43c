import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { canary, ON_DOM, XPATH } from "../support/lessons.ts";
import { CLI, runCli } from "../support/run-cli.ts";
import { startTeam } from "../support/start-team.ts";
import { project } from "./project.ts";

const NODE = process.execPath;
const agent = (input: object = ON_DOM) => [
  NODE,
  fileURLToPath(new URL("agent.mjs", import.meta.url)),
  CLI,
  JSON.stringify(input),
];

it("gives the verdict to the lessons that the agent saw, and exits with it", async () => {
  const { cli, memory, folder, read } = await project();
  const seen = await canary(memory, { title: `${XPATH.title} | <b>` });
  const unseen = await canary(memory, { title: "Free the port", symptom: "address in use" });
  const env = { GITHUB_STEP_SUMMARY: join(folder, "summary.md") };

  expect((await cli(["run", "--verify", "exit 0", "--", ...agent()], { env })).code).toBe(0);
  expect(await memory.lessonGet({ id: seen.id })).toMatchObject({
    uses: 1,
    success_rate: 1,
    verified_at: expect.any(String),
  });
  expect(read("summary.md")).toContain(`${XPATH.title} \\| \\<b\\> | shown | canary | 100% of 1 use |`);

  const failed = await cli([
    "run",
    "--json",
    "--verify",
    "echo noise && exit 3",
    "--",
    ...agent({ ...ON_DOM, session_id: "own" }),
  ]);
  expect([failed.code, failed.json().outcome]).toEqual([3, "failed"]);
  expect(await memory.lessonGet({ id: seen.id })).toMatchObject({ uses: 2, success_rate: 0.5 });
  expect((await memory.lessonGet({ id: unseen.id })).uses).toBe(0);
});

it("flushes what hooks captured, and credits the lesson that they showed", async () => {
  const { cli, memory, folder } = await project();
  const { id } = await memory.lessonPropose({
    kind: "rule",
    title: "No forcing",
    body: "Never run `git push --force`.",
  });
  await memory.lessonApprove({ id });
  const event = {
    session_id: "s1",
    cwd: folder,
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: "git push --force" },
  };
  const result = await cli(["run", "--json", "--verify", "exit 0", "--", NODE, CLI, "hook", "claude-code"], {
    stdin: JSON.stringify(event),
  });
  expect(result.json()).toMatchObject({ sessions: ["s1"], pending: 0, lessons: [{ id, uses: 1 }] });
});

it("keeps the agent's commands and hooks in the job's tenant", async () => {
  const { cli, folder } = await project();
  const prompt = { session_id: "s1", cwd: folder, hook_event_name: "UserPromptSubmit", prompt: "kiln two" };
  const inJob = ["run", "--tenant", "acme", "--", NODE, CLI];
  await cli([...inJob, "retain", "kiln one"]);
  await cli([...inJob, "hook", "claude-code"], { stdin: JSON.stringify(prompt) });

  const found = async (...flags) =>
    (await cli(["recall", "kiln", "--kinds", "episode", "--json", ...flags])).json().results.length;
  expect([await found("--tenant", "acme"), await found()]).toEqual([2, 0]);
});

it("doesn't blame a lesson that the session ignored", async () => {
  const { memory } = await project();
  await canary(memory);
  await memory.playbookRecall({ ...ON_DOM, session_id: "s1" });
  await memory.outcomeReport({ session_id: "s1", outcome: "failed", followed: false });
  const { lessons } = await memory.jobReport({ session_id: "s1", outcome: "failed" });
  expect(lessons).toMatchObject([{ use: "ignored", uses: 0 }]);
});

it("gives no verdict when the agent or the check can't be started", async () => {
  const { cli, memory } = await project();
  const { id } = await canary(memory);
  expect((await cli(["run", "--verify", "exit 0", "--", "no-such-agent"])).code).toBe(127);
  expect((await cli(["run", "--verify", "no-such-check", "--", ...agent()])).code).toBe(127);
  expect((await memory.lessonGet({ id })).uses).toBe(0);
});

it("exits with the verdict when the store is corrupt", async () => {
  const { folder } = await project({ "bad.db": "This is no database. ".repeat(100) });
  for (const code of [0, 4]) {
    const result = await runCli(
      ["run", "--db", "bad.db", "--verify", `exit ${code}`, "--", NODE, "-e", "0"],
      { cwd: folder },
    );
    expect([result.code, result.stderr]).toEqual([code, expect.stringContaining("not_flushed")]);
  }
});

it("vouches for the verdict with a token that the agent's environment lacks", async () => {
  const { folder } = await project();
  const team = await startTeam();
  const [worker, harness] = [await team.member({ role: "agent" }), await team.member({ name: "harness" })];
  const { id } = await worker.memory.playbookSave(XPATH);
  await harness.memory.lessonApprove({ id });
  const env = { HARDWON_URL: team.url, HARDWON_TOKEN: worker.token, HARDWON_VERDICT_TOKEN: harness.token };
  const verify = 'test -z "$HARDWON_VERDICT_TOKEN"';
  const result = await runCli(["run", "--json", "--verify", verify, "--", ...agent()], { cwd: folder, env });
  expect(result.json()).toMatchObject({ outcome: "succeeded", lessons: [{ id }], warnings: [] });
});

it("passes a signal on, and verifies nothing after it", async () => {
  const { db, folder } = await project();
  const script =
    'process.on("SIGTERM", () => { console.log("stopped"); process.exit(0); }); console.error("up"); setInterval(() => 0, 1000);';
  const job = spawn(NODE, [CLI, "run", "--db", db, "--verify", "echo veri''fied", "--", NODE, "-e", script], {
    cwd: folder,
  });
  await once(job.stderr, "data");
  job.kill("SIGTERM");
  const [output, [code]] = await Promise.all([text(job.stdout), once(job, "close")]);
  expect([code, output.includes("stopped"), output.includes("verified")]).toEqual([143, true, false]);
});

it.each([{}, { session_id: "own" }])(
  "gives the verdict to an agent that asks by the CLI, with %o",
  async (named) => {
    const { cli, memory } = await project();
    const { id } = await canary(memory);
    const asking = [NODE, CLI, "call", "playbook_recall", JSON.stringify({ ...ON_DOM, ...named })];
    const result = await cli(["run", "--json", "--verify", "exit 0", "--", ...asking]);
    expect(result.json()).toMatchObject({ lessons: [{ id, uses: 1 }] });
  },
);
