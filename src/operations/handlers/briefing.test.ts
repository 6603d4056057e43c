import { expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import type { Hardwon } from "../../index.ts";

async function release(memory: Hardwon, title: string, must = ["os = linux"]) {
  const preconditions = { must, must_not: [], typical_env: "a build machine" };
  const { id } = await memory.lessonPropose({ kind: "rule", title, body: title, preconditions });
  return (await memory.lessonApprove({ id })).id;
}

async function releaseMany(memory: Hardwon, count: number) {
  const ids = [];
  for (let index = 1; index <= count; index++)
    ids.push(await release(memory, `Keep widget${index} behind flag${index}`));
  return ids;
}

const environment = { os: "linux" };

test("of many lessons, the relevant ones come whole, with their conditions, within the budget", async () => {
  const memory = await openMemory({ project: "shop" });
  await releaseMany(memory, 60);
  const titles = [
    "Invoice totals are whole cents",
    "Invoice totals are rounded last",
    "Invoice totals exclude shipping",
  ];
  for (const title of titles) await release(memory, title);

  const { text, tokens, included } = await memory.briefing({
    query: "fix the invoice totals",
    max_tokens: 600,
    environment,
  });
  expect(included.map(({ title }) => title).sort()).toEqual(titles.toSorted());
  for (const title of titles) expect(text).toContain(`${title}\nOnly if: os = linux`);
  expect(tokens).toBeLessThanOrEqual(600);
  expect(await memory.briefing({ query: "write a haiku", environment })).toMatchObject({
    text: "",
    included: [],
  });
});

test("what is pinned and what is relevant come first, and the rest is counted and explained", async () => {
  const memory = await openMemory({ project: "shop" });
  const ids = await releaseMany(memory, 50);
  const elsewhere = await release(memory, "Sign installers", ["os = windows"]);
  await memory.lessonPin({ id: `${ids[40]}` });

  const asked = await memory.briefing({ query: "move widget50 and flag50", environment, explain: true });
  expect(asked.included.map(({ id }) => id)).toEqual([ids[40], ids[49]]);
  expect(asked.omitted).toBe(49);

  for (const max_tokens of [1, 30, 100, 333])
    expect((await memory.briefing({ max_tokens, environment })).tokens).toBeLessThanOrEqual(max_tokens);
  const {
    text,
    included,
    left_out = [],
  } = await memory.briefing({ max_tokens: 400, environment, explain: true });
  expect(included[0]).toMatchObject({ id: ids[40], pinned: true });
  expect(text).toContain(`${50 - included.length} more did not fit`);
  expect(left_out.filter(({ reason }) => reason === "over_budget")).toHaveLength(50 - included.length);
  expect(left_out.at(-1)).toMatchObject({
    id: elsewhere,
    reason: "blocked",
    detail: expect.stringContaining("windows"),
  });
});

test("pinning past the budget warns at once", async () => {
  const memory = await openMemory({ project: "shop" });
  const [first = "", second = ""] = await releaseMany(memory, 2);
  expect((await memory.lessonPin({ id: first, max_tokens: 80 })).warnings).toBeUndefined();
  expect((await memory.lessonPin({ id: second, max_tokens: 80 })).warnings).toMatchObject([
    { code: "pins_over_budget" },
  ]);
  await memory.lessonPin({ id: first, off: true });
  expect((await memory.briefing({ query: "a haiku", environment })).included).toMatchObject([{ id: second }]);
});

test("only a released lesson that speaks against a call can be enforced, and that is audited", async () => {
  const memory = await openMemory({ project: "shop" });
  const title = "Never run `git push --force`.";
  const { id } = await memory.lessonPropose({ kind: "rule", title, body: title });
  await expect(memory.lessonEnforce({ id })).rejects.toMatchObject({ code: "conflict" });
  await expect(memory.lessonEnforce({ id: await release(memory, "Be brief") })).rejects.toThrow(
    "nothing to deny",
  );

  await memory.lessonApprove({ id });
  await memory.lessonEnforce({ id, reason: "history was lost twice" });
  expect((await memory.auditLog({ id })).events.at(-1)).toMatchObject({
    action: "lesson_enforced",
    payload: { version: 1 },
  });
  await expect((await openMemory({ role: "agent" })).lessonEnforce({ id })).rejects.toMatchObject({
    code: "forbidden",
  });
});
