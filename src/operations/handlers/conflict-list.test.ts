import { expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { scriptedModel } from "../../../test/support/scripted-model.ts";

async function withConflicts(options = {}) {
  const memory = await openMemory(options);
  const state = (text: string, observation_date: string, more = {}) =>
    memory.retain({ project: "shop", text, observation_date, ...more });
  await state("The API port is 8080.", "2025-01-01");
  await state("The API port is 9090.", "2025-02-01");
  await state("The cache TTL is 60 seconds.", "2025-03-01");
  await state("The cache TTL is 300 seconds.", "2025-03-01");
  await state("The queue port is 5672.", "2025-01-01", { infer: false });
  await state("The queue port is 5673.", "2025-02-01", { infer: false });
  return memory;
}

const said = ({ plan }) => plan.map(({ statements }) => statements.map(({ text }) => text));

test("conflicts come a page at a time with their statements, decisions first", async () => {
  const memory = await withConflicts();
  const first = await memory.conflictList({ limit: 1 });
  expect(first).toMatchObject({ total: 2, needs_review: 1, facts: 4 });
  expect(said(first)).toEqual([["The cache TTL is 60 seconds.", "The cache TTL is 300 seconds."]]);
  expect(first.plan[0].statements[0]).toMatchObject({ kind: "fact", stated_by: "person", project: "shop" });
  expect(said(await memory.conflictList({ offset: 1 }))).toEqual([
    ["The API port is 8080.", "The API port is 9090."],
  ]);
  expect((await memory.conflictList({ project: "blog" })).total).toBe(0);
});

test("only an audit reads messages that no facts were drawn from", async () => {
  const { plan } = await (await withConflicts()).conflictList({ audit: true, offset: 2 });
  expect(plan).toMatchObject([{ entity: "queue", statements: [{ kind: "episode" }, { kind: "episode" }] }]);
});

test("listing costs no model call", async () => {
  const model = scriptedModel({ facts: [], conflicts: [] });
  const memory = await withConflicts({ model });
  await memory.retain({ text: "We use Postgres." });
  await memory.retain({ text: "We use MySQL." });
  const before = model.requests.length;
  await memory.conflictList();
  expect(model.requests).toHaveLength(before);
  await memory.conflictList({ audit: true });
  expect(model.requests).toHaveLength(before + 1);
});

test("applying takes the listed steps once, and leaves decisions and unread messages alone", async () => {
  const memory = await withConflicts();
  expect((await memory.conflictApply({ project: "blog" })).plan).toEqual([]);
  expect((await memory.conflictApply()).plan).toHaveLength(2);
  expect((await memory.conflictApply()).plan).toEqual([]);
  expect(await memory.conflictList()).toMatchObject({ total: 1, needs_review: 1, facts: 4 });
});

test.each([false, true])(
  "a plan that has grown since it was listed is refused (audit: %s)",
  async (audit) => {
    const memory = await withConflicts();
    const { plan_hash } = await memory.conflictList({ audit });
    await memory.retain({ project: "shop", text: "The API port is 9191.", observation_date: "2025-04-01" });
    const grown = await memory.conflictList({ audit });

    await expect(memory.conflictApply({ audit, plan_hash })).rejects.toMatchObject({ code: "conflict" });
    expect(await memory.conflictList({ audit })).toEqual(grown);
    await memory.conflictApply({ audit, plan_hash: grown.plan_hash });
    expect(await memory.conflictList({ audit })).toMatchObject({ total: 1, needs_review: 1 });
  },
);
