import { expect, test } from "vitest";
import { canary, ON_DOM, openGate, XPATH } from "../../../test/support/lessons.ts";

test("a preview explains each clause, keeps a blocked lesson's steps back, and records nothing", async () => {
  const { maintainer, as } = await openGate({ policy: "team" });
  const { id } = await canary(maintainer);
  const reader = as("reader");

  const here = await reader.playbookPreview(ON_DOM);
  expect(here.applicable).toMatchObject([{ id, steps: XPATH.steps }]);
  const there = await reader.playbookPreview({ ...ON_DOM, environment: { renderer: "canvas" } });
  expect(there.applicable).toEqual([]);
  expect(there.blocked[0].clauses).toMatchObject([
    { key: "renderer", reason: "unmet", explanation: "needs renderer = dom, but renderer is canvas" },
    { key: "renderer", reason: "excluded" },
  ]);
  expect(there.blocked[0]).not.toHaveProperty("steps");
  expect((await reader.lessonHistory({ id })).exposures).toEqual([]);
  expect((await reader.call("request_list")).requests).toEqual([]);
});

test("a candidate is previewed without its steps, and only a maintainer gets its card", async () => {
  const { agent, maintainer } = await openGate();
  const { id } = await agent.playbookSave(XPATH);

  const { pending } = await agent.playbookPreview(ON_DOM);
  expect(pending).toMatchObject([{ id }]);
  expect(pending[0]).not.toHaveProperty("steps");
  await expect(agent.call("review_card", { id })).rejects.toMatchObject({ code: "forbidden" });
  expect(await maintainer.call("review_card", { id })).toEqual((await maintainer.reviewQueue()).groups[0]);
});

test("requests come newest first, with their environments", async () => {
  const { agent } = await openGate();
  for (const os of ["linux", "macos"])
    await agent.playbookRecall({ query: "build fails", environment: { os } });
  expect((await agent.call("request_list")).requests.map(({ environment }) => environment.os)).toEqual([
    "macos",
    "linux",
  ]);
});

test("spend is listed for each day up to today", async () => {
  const { agent } = await openGate();
  expect((await agent.modelSpend({ days: 2 })).days).toEqual([
    { day: "2026-02-28", tokens: 0, calls: 0 },
    { day: "2026-03-01", tokens: 0, calls: 0 },
  ]);
});

test("lessons are searched and paged from either end", async () => {
  const { maintainer } = await openGate();
  for (const title of ["Red kite", "Red fox", "Grey fox"]) await maintainer.playbookSave({ ...XPATH, title });
  const titles = async (input: object) =>
    (await maintainer.lessonList(input)).lessons.map(({ title }) => title);

  expect(await titles({ newest_first: true, limit: 2 })).toEqual(["Grey fox", "Red fox"]);
  expect(await titles({ newest_first: true, limit: 2, offset: 2 })).toEqual(["Red kite"]);
  expect(await titles({ newest_first: true, offset: 5 })).toEqual([]);
  expect(await titles({ query: " FOX  red" })).toEqual(["Red fox"]);
  expect(await maintainer.lessonList({ query: "fox", offset: 1 })).toMatchObject({
    total: 2,
    lessons: [{ title: "Grey fox" }],
  });
});

test.each(['"Naïve"', "NAÏVE", "C:\\temp", "100%", "日本"])(
  "a search finds %s as it is written",
  async (query) => {
    const { maintainer } = await openGate();
    await maintainer.playbookSave(XPATH);
    const { id } = await maintainer.playbookSave({ ...XPATH, title: 'A "naïve" C:\\Temp is 100% 日本語' });
    expect((await maintainer.lessonList({ query })).lessons).toMatchObject([{ id }]);
    expect((await maintainer.lessonList({ query: id })).total).toBe(1);
  },
);

test("a search doesn't reach the advice that its caller may not read", async () => {
  const { maintainer, agent } = await openGate();
  await maintainer.playbookSave(XPATH);
  expect((await maintainer.lessonList({ query: "inspector" })).total).toBe(1);
  expect((await agent.lessonList({ query: "inspector" })).total).toBe(0);
});
