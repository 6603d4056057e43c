import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { approvedRule } from "../../../test/hooks/agent-session.ts";
import { openMemory } from "../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";

async function session() {
  const memory = await openMemory({ project: "shop" });
  const call = (command: string) => ({ session_id: "s1", tool: "shell", input: { command } });
  return {
    memory,
    say: (prompt: string, more = {}) =>
      memory.advise({ session_id: "s1", moment: "prompt", prompt, ...more }),
    before: (command: string, more = {}) =>
      memory.advise({ ...call(command), moment: "before_call", ...more }),
    async after(command: string, error?: string) {
      const result = { ok: error === undefined, output: error ?? "" };
      return (await memory.advise({ ...call(command), moment: "after_call", ...result })).text;
    },
  };
}

test.each([
  "No, use pnpm here, never npm",
  "don't use npm in this repo",
  "pnpm instead of npm please",
  "Nein, hier pnpm benutzen und niemals npm verwenden",
  "n'utilise pas npm ici",
  "不要用npm，用pnpm",
  "npmは使わないで",
])("%s holds at once, and only in its session", async (words) => {
  const { say, before } = await session();
  await say(words);

  expect((await before("npm install")).text).toContain(words);
  expect((await before("pnpm install")).text).toBe("");
  expect((await before("npm install", { session_id: "s2" })).text).toBe("");
});

test.each([
  "npm test fails",
  "it does not run npm test",
  "why not npm test?",
  "don't forget to run npm test",
  "never commit without running npm test",
  "don't run npm test yet",
  "```\nnever run npm test\n```",
])("%j forbids nothing", async (words) => {
  const { say, before } = await session();
  await say(words);
  expect((await before("npm test")).text).toBe("");
});

test("the person's last word decides, and a dry run is not heard", async () => {
  const { say, before } = await session();
  await say("Never run git push.", { dry_run: true });
  expect((await before("git push")).text).toBe("");
  await say("Never run git push.");
  expect((await before("git push")).text).not.toBe("");
  await say("OK, now run git push.");
  expect((await before("git push")).text).toBe("");
});

test("recorded words count, one user's stay theirs, and forgetting reaches them", async () => {
  const { memory, say, before } = await session();
  await memory.retain({ text: "Never use yarn.", session_id: "s1" });
  await say("Never use npm.", { user_id: "ana" });

  expect((await before("yarn")).text).toContain("Never use yarn.");
  expect((await before("npm ci", { user_id: "bo" })).text).toBe("");
  expect((await before("npm ci", { user_id: "ana" })).text).toContain("Never use npm.");
  await memory.forget({ user_id: "ana", dry_run: false });
  expect((await before("npm ci", { user_id: "ana" })).text).toBe("");
});

test.each([
  "Run `make gen` before `make test`.",
  "Before `make test`, run `make gen`.",
  "Never run `make test` without `make gen`.",
  "Run `make test` only after `make gen`.",
])("%s is silent once the first has worked", async (rule) => {
  const { memory, before, after } = await session();
  await memory.lessonEnforce({ id: (await approvedRule(memory, `${rule} Never run \`make nuke\`.`)).id });

  expect((await before("make gen")).text).toBe("");
  await after("make gen", "make: *** [gen] Error 1");
  expect((await before("make test")).denied).toBe(true);
  await after("cd api && make gen");
  expect(await before("make test")).toMatchObject({ denied: false, text: "" });
  expect((await before("make nuke")).denied).toBe(true);
  expect((await before("make test", { session_id: "s2" })).denied).toBe(true);
});

test("a call that keeps failing gets a word at the third time", async () => {
  const { after } = await session();
  const said: boolean[] = [];
  for (let run = 0; run < 7; run++) said.push((await after("./deploy.sh", "")).includes("three times"));
  expect(said).toEqual([false, false, true, false, false, false, false]);
});

test("a new error after other work is progress", async () => {
  const { after } = await session();
  for (const name of ["tax", "total", "cart"]) {
    expect(await after("npm test", `FAIL ${name}`)).toBe("");
    await after("npm run fix");
  }
});

test("a ban on pushing holds without git's name", async () => {
  const { say, before } = await session();
  await say("never push to main");
  expect((await before("git push origin main")).text).toContain("never push to main");
  expect((await before("git push origin cart")).text).toBe("");
});

test("a wrapped tool knows what its session has said and done", async () => {
  const memory = await openMemory({ project: "shop" });
  await approvedRule(memory, "Run `make gen` before `make test`.");
  const agent = memory.session();
  const shell = agent.wrapTool("shell", ({ command }: { command: string }) => ({
    exit_code: command === "./deploy.sh" ? 1 : 0,
    stdout: "ended",
  }));
  const run = async (command: string) => JSON.stringify(await shell({ command }));

  await agent.brief("No, use pnpm here, never npm");
  expect(await run("npm install")).toContain("never npm");
  expect(await run("make test")).toContain("make gen");
  await run("make gen");
  expect(await run("make test")).not.toContain("make gen");
  const said = [await run("./deploy.sh"), await run("./deploy.sh"), await run("./deploy.sh")];
  expect(said.map((text) => text.includes("three times"))).toEqual([false, false, true]);
});

test("what a person types on refusing a call holds at once, and is proposed", async () => {
  const { memory, before } = await session();
  const words = "use pnpm here, never npm";
  const line = (type: string, uuid: string, content: unknown) =>
    JSON.stringify({ sessionId: "s1", uuid, type, message: { role: type, content } });
  const refusal = `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${words}`;
  const path = join(temporaryFolder(), "session.jsonl");
  const lines = [
    line("user", "1", "Add zod"),
    line("assistant", "2", [{ type: "tool_use", id: "t1", name: "Bash", input: { command: "npm i zod" } }]),
    line("user", "3", [{ type: "tool_result", tool_use_id: "t1", content: refusal, is_error: true }]),
  ];
  writeFileSync(path, `${lines.join("\n")}\n`);
  await memory.transcriptImport({ paths: [path], project: "shop" });

  expect((await before("npm ci")).text).toContain(words);
  expect((await memory.memoryConsolidate({})).created).toMatchObject([{ kind: "rule", body: words }]);
});
