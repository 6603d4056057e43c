import { join } from "node:path";
import { expect, test } from "vitest";
import { openContext, openMemory } from "../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";

const step = { tool: "shell", input: { command: "make" }, output: "no rule", ok: false };
const trajectory = { project: "ledger", session_id: "s1", task: "Build", steps: [step], outcome: "unknown" };

async function setUp() {
  const db = join(temporaryFolder(), "store.db");
  const memory = await openMemory({ db });
  const record = async (changes = {}) => (await memory.trajectoryRecord({ ...trajectory, ...changes })).id;
  return { record, runs: (await openContext({ db })).store.runs };
}

test("the same trajectory adds nothing but a verdict, and a different one is kept", async () => {
  const { record, runs } = await setUp();
  const id = await record();
  expect([await record({ outcome: "reverted" }), await record()]).toEqual([id, id]);
  expect(await runs.get([id])).toMatchObject([{ outcome: "reverted" }]);
  expect(await runs.steps(id)).toMatchObject([step]);

  await record({ steps: [step, step] });
  await record({ user_id: "someone" });
  expect(await runs.bySession("s1")).toHaveLength(3);
});

test("a run keeps its own date and environment, and inherits none", async () => {
  const { record, runs } = await setUp();
  const first = await record({ environment: { renderer: "dom" }, observation_date: "2024-05-06T07:00:00Z" });
  const [dated, plain] = await runs.get([first, await record({ session_id: "s2" })]);
  expect([dated.started_at, dated.environment]).toEqual(["2024-05-06T07:00:00.000Z", { renderer: "dom" }]);
  expect(plain.environment).toEqual({});
});

test.each([
  [
    { tool: "Bash", input: "ls", output: { stdout: "a", stderr: "b" } },
    { input: { command: "ls" }, output: "a\nb" },
  ],
  [
    { input: { command: ["bash", "-lc", "ls | wc"] }, output: null },
    { input: { command: "ls | wc" }, output: "" },
  ],
  [
    { input: ["echo", "it's"], output: ["a", "b"] },
    { input: { command: "echo 'it'\\''s'" }, output: "a\nb" },
  ],
  [
    { tool: "book", input: { seat: 4 }, output: { id: 7 } },
    { tool: "book", input: { seat: 4 }, output: '{"id":7}' },
  ],
  [{ output: { stdout: "", exit_code: 3 } }, { output: "", exit_code: 3 }],
])("accepts the step %j", async (given, stored) => {
  const { record, runs } = await setUp();
  expect(await runs.steps(await record({ steps: [{ ...step, ...given }] }))).toMatchObject([
    { tool: "shell", ...stored },
  ]);
});

test("bad input is named and changes nothing", async () => {
  const { record, runs } = await setUp();
  await expect(record({ steps: [{ tool: "shell" }] })).rejects.toThrow(/ok/);
  await expect(record({ observation_date: "03/04/2024" })).rejects.toThrow(/observation_date/);
  expect(await runs.changedSince(0)).toEqual([]);
});
