import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import type { Hardwon } from "../../index.ts";

const PROMPT = "Ship the zebra report";
const RANDOM_ID = "call_Zx81kQpLm20aBcDeFgHiJk77";

/** Imports a Codex session in which `make report` fails. `line` is its id, then those of the sessions it was forked from. */
async function importRollout(memory: Hardwon, line: string[], call_id: string, ...more: string[]) {
  const timestamp = `2025-03-0${line.length}T10:00:00.000Z`;
  const said = (text: string) => ({ type: "message", role: "user", content: [{ type: "input_text", text }] });
  const items = [
    said(PROMPT),
    { type: "function_call", name: "shell", call_id, arguments: '{"command":"make report"}' },
    { type: "function_call_output", call_id, output: "Exit code: 127\nOutput:\nmake: command not found" },
    ...more.map(said),
  ];
  const records = [
    ...line.map((id, at) => ({
      type: "session_meta",
      payload: { id, timestamp, forked_from_id: line[at + 1] },
    })),
    ...items.map((payload) => ({ type: "response_item", payload })),
  ];
  const path = join(temporaryFolder(), "rollout.jsonl");
  writeFileSync(path, records.map((record) => JSON.stringify({ timestamp, ...record })).join("\n"));
  return memory.call("transcript_import", { paths: [path], project: "shop" });
}

function capture(memory: Hardwon, key: string) {
  const step = {
    tool: "shell",
    input: { command: "make report" },
    output: "make: command not found",
    ok: false,
  };
  return memory.call("session_record", {
    ...{ project: "shop", session_id: "parent", source: "codex" },
    events: [
      { type: "message", key: "hook-1", role: "user", text: PROMPT },
      { type: "step", key, ...step },
    ],
  });
}

async function texts(memory: Hardwon): Promise<string[]> {
  const { memories } = await memory.call("memory_list", { project: "shop" });
  return memories.map(({ text }) => text.split("\n")[0] ?? "").sort();
}

test.each(["call_1", RANDOM_ID])("forks of a session count once, in any order (%s)", async (id) => {
  const memory = await openMemory();
  await importRollout(memory, ["grandchild", "child", "parent"], id, "Go on", "Once more");
  await importRollout(memory, ["parent"], id);
  await importRollout(memory, ["child", "parent"], id, "Go on");
  expect(await texts(memory)).toEqual(["$ make report", "Go on", "Once more", PROMPT]);
  expect((await memory.call("memory_consolidate", {})).created).toEqual([]);
});

test("unrelated sessions that do the same count twice", async () => {
  const memory = await openMemory();
  await importRollout(memory, ["one"], "call_1");
  expect((await importRollout(memory, ["other"], "call_1")).tool_calls).toBe(1);
});

test("a copy of a session that hooks captured adds only what is new", async () => {
  const memory = await openMemory();
  await capture(memory, RANDOM_ID);
  await importRollout(memory, ["resumed"], RANDOM_ID, "Go on");
  expect(await texts(memory)).toEqual(["$ make report", "Go on", PROMPT]);
});

test.each([[["child", "parent"]], [["resumed"]]])(
  "a forgotten session stays erased in its copy %j",
  async (line) => {
    const memory = await openMemory();
    await capture(memory, RANDOM_ID);
    await memory.call("forget", { session_id: "parent", dry_run: false });
    await importRollout(memory, line, RANDOM_ID, "Go on");
    expect(await texts(memory)).toEqual(["Go on"]);
  },
);

test("a run dated in the future is warned of, and its facts give way", async () => {
  const memory = await openMemory();
  const record = (observation_date: string, package_manager: string) =>
    memory.call("trajectory_record", {
      ...{ project: "shop", session_id: package_manager, task: "Build", steps: [], outcome: "unknown" },
      ...{ observation_date, environment: { package_manager } },
    });
  expect((await record("2099-01-01", "yarn")).warnings).toMatchObject([{ code: "date_in_future" }]);
  await record("2025-01-01", "pnpm");
  const { environment } = await memory.call("environment_detect", { project: "shop" });
  expect(environment.package_manager).toBe("pnpm");
});
