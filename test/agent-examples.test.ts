import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, it } from "vitest";

async function run(example: string) {
  const script = fileURLToPath(new URL(`../examples/${example}`, import.meta.url));
  return (await promisify(execFile)(process.execPath, [script])).stdout.trim();
}

it("tells the five-attempt story, with a new process for each attempt", async () => {
  expect((await run("agent-loop/main.mjs")).split("\n")).toEqual([
    "1. An expired key: failed, requests: 1, lesson: replace_param",
    "2. The same task: succeeded, requests: 1, lesson: replace_param",
    "3. Another project's host is down: failed, requests: 1, lesson: skip_task",
    "4. The same task: skipped, requests: 0, lesson: skip_task",
    "5. Ten minutes on, the host is back: succeeded, requests: 1",
    "Keys in the store: 0",
  ]);
});

it("advises a plain tool-calling loop, and credits the playbook", async () => {
  expect(await run("tool-loop.mjs")).toMatch(/Run `make sync`[\s\S]*success rate: 1$/);
});

it("shows the guide's example as it is, with what it prints", async () => {
  const read = (path: string) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");
  const shown = [
    read("examples/first-lesson.mjs"),
    "```\n\n```text\n",
    await run("first-lesson.mjs"),
    "\n```",
  ];
  expect(read("docs/typescript.md")).toContain(shown.join(""));
});
