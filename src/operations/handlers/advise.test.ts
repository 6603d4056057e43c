import { expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { estimateTokens } from "../../text/index.ts";

const ERROR = "Error: Cannot find module './generated/client'";
const HERE = { session_id: "s1", environment: { os: "linux" } };
const FAILURE = {
  ...HERE,
  ...{ moment: "after_call", tool: "shell", input: { command: "npm test" }, output: ERROR, ok: false },
} as const;

async function withPlaybook() {
  const memory = await openMemory({ project: "shop" });
  const { id } = await memory.playbookSave({
    ...{ title: "Generate the client first", symptom: ERROR, steps: ["Run `npm run generate`."] },
    preconditions: { must: ["os = linux"], must_not: [], typical_env: HERE.environment },
  });
  await memory.lessonApprove({ id });
  return { memory, id };
}

test("a failure is answered, and its receipt credits the lesson", async () => {
  const { memory, id } = await withPlaybook();
  const { text, items, receipt } = await memory.advise(FAILURE);
  expect(text).toContain("npm run generate");
  expect(items).toEqual([{ kind: "playbook", id, sessions: [] }]);
  await memory.outcomeReport({ receipt: `${receipt}`, outcome: "succeeded" });
  expect(await memory.lessonGet({ id })).toMatchObject({ uses: 1 });
});

test("a failure behind a pipe is answered, and a file that only quotes the error is not", async () => {
  const { memory } = await withPlaybook();
  const after = (command: string) => memory.advise({ ...FAILURE, input: { command }, ok: true });
  expect((await after("npm test 2>&1 | tail")).text).toContain("npm run generate");
  expect(await after("cat notes.txt")).toMatchObject({ text: "", items: [], receipt: null });
});

test("a session is not told again what it has in view, until it starts anew", async () => {
  const { memory } = await withPlaybook();
  const prompt = { ...HERE, moment: "prompt", prompt: "Generate the client" } as const;
  const counts: number[] = [];
  for (const asked of [
    prompt,
    prompt,
    FAILURE,
    FAILURE,
    FAILURE,
    { ...HERE, moment: "start" } as const,
    FAILURE,
  ])
    counts.push((await memory.advise(asked)).items.filter(({ kind }) => kind === "playbook").length);
  expect(counts).toEqual([1, 0, 1, 1, 0, 1, 1]);
  expect((await memory.advise({ ...prompt, session_id: "s2" })).items).toHaveLength(1);
});

test("a dry run records nothing", async () => {
  const { memory } = await withPlaybook();
  for (const _time of [1, 2, 3])
    expect(await memory.advise({ ...FAILURE, dry_run: true })).toMatchObject({ items: [{}], receipt: null });
  expect((await memory.call("delivery_list", {})).deliveries).toEqual([]);
});

test("a lesson that doesn't hold here is named as blocked, and not given", async () => {
  const { memory, id } = await withPlaybook();
  expect(await memory.advise({ ...FAILURE, environment: { os: "macos" } })).toMatchObject({
    text: "",
    blocked_by: [{ id, condition: "os = linux", reason: "unmet" }],
  });
});

test("an edit gets its file's notes once", async () => {
  const { memory } = await withPlaybook();
  await memory.codeChangeRecord({
    files: ["src/cart.js"],
    intent: "Round once",
    constraints: ["Round last"],
  });
  const edit = {
    ...HERE,
    moment: "before_call",
    tool: "Edit",
    input: { file_path: "/app/src/cart.js" },
  } as const;
  expect(await memory.advise(edit)).toMatchObject({
    text: expect.stringContaining("Round last"),
    items: [{ kind: "memory" }],
  });
  expect((await memory.advise(edit)).text).toBe("");
});

test("max_tokens bounds the text, but never lets a forbidden call through", async () => {
  const { memory } = await withPlaybook();
  for (const max_tokens of [1, 40, 80, 200])
    expect(
      estimateTokens((await memory.advise({ ...FAILURE, max_tokens, dry_run: true })).text),
    ).toBeLessThanOrEqual(max_tokens);

  const title = "Never run `git push --force`.";
  const { id } = await memory.lessonPropose({ kind: "rule", title, body: title });
  await memory.lessonApprove({ id });
  await memory.lessonEnforce({ id });
  const push = { moment: "before_call", tool: "shell", input: { command: "git push --force" } } as const;
  expect(await memory.advise({ ...HERE, ...push, max_tokens: 1 })).toMatchObject({
    denied: true,
    items: [{ id }],
  });
});

test.each([
  ["prompt", /prompt: required/],
  ["before_call", /tool: required/],
] as const)("%s without its field is refused by name", async (moment, message) => {
  const { memory } = await withPlaybook();
  await expect(memory.advise({ ...HERE, moment })).rejects.toThrow(message);
});
