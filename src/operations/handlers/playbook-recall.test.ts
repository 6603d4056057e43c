import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { active, canary, ON_DOM, ON_LINUX, openGate, XPATH } from "../../../test/support/lessons.ts";
import { openMemory } from "../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { framedTexts } from "../../screening/frame.ts";
import { playbookRecall } from "../contracts/advice.ts";

const appWith = (dependencies) => temporaryFolder({ "package.json": JSON.stringify({ dependencies }) });

describe("the XPath playbook", () => {
  const recallIn = async (place) => {
    const memory = await openMemory();
    await canary(memory);
    return memory.playbookRecall({ query: "Timeout: unable to locate element #pay", ...place });
  };

  test("applies in a React project", async () => {
    const { applicable, blocked_by } = await recallIn({
      cwd: appWith({ react: "18.3.1", "react-dom": "18.3.1" }),
    });
    expect(applicable.map((lesson) => lesson.steps)).toEqual([XPATH.steps]);
    expect(blocked_by).toEqual([]);
  });

  test("is blocked in a Canvas project, and its steps stay out of the answer", async () => {
    const result = await recallIn({ cwd: appWith({ "pixi.js": "8.1.0" }) });
    expect(result.applicable).toEqual([]);
    expect(result.blocked_by).toContainEqual(
      expect.objectContaining({ part: "must_not", reason: "excluded" }),
    );
    expect(JSON.stringify(result) + playbookRecall.render(result)).not.toContain("inspector");
  });

  test("is blocked as unknown where the renderer isn't known", async () => {
    const result = await recallIn({ project: "elsewhere" });
    expect(result.blocked_by.map(({ reason }) => reason)).toEqual(["unknown", "unknown"]);
    expect(playbookRecall.render(result)).toContain("renderer is unknown");
  });
});

test("a candidate is pending, and no read gives an agent its steps", async () => {
  const { maintainer, agent } = await openGate();
  const { id } = await maintainer.playbookSave(XPATH);
  const recalled = await agent.playbookRecall(ON_DOM);
  expect(recalled).toMatchObject({ applicable: [], blocked_by: [], pending: [{ id, title: XPATH.title }] });
  const reads = [
    recalled,
    await agent.lessonGet({ id }),
    await agent.lessonList(),
    await agent.playbookSave({ id, title: "Retitled" }),
  ];
  expect(JSON.stringify(reads)).not.toContain("inspector");
});

test("a project's lesson is invisible in another, and to a caller that names none", async () => {
  const memory = await openMemory();
  const { id } = await canary(memory, { project: "shop" });
  for (const project of ["blog", undefined]) {
    expect(await memory.playbookRecall({ ...ON_DOM, project })).toMatchObject({
      applicable: [],
      blocked_by: [],
      pending: [],
    });
  }
  expect((await memory.lessonList({ project: "blog" })).lessons).toEqual([]);
  await expect(memory.lessonGet({ id, project: "blog" })).rejects.toMatchObject({ code: "not_found" });
  await expect(memory.playbookSave({ id, project: "blog", outcome: "deviated" })).rejects.toMatchObject({
    code: "not_found",
  });
});

test("a condition in prose blocks until the caller confirms it", async () => {
  const { maintainer } = await openGate();
  const prose = "the page is DOM-based";
  await canary(maintainer, { preconditions: { must: prose, must_not: [], typical_env: "a React app" } });
  expect((await maintainer.playbookRecall(ON_DOM)).blocked_by).toMatchObject([
    { condition: prose, reason: "unknown" },
  ]);
  expect(
    (await maintainer.playbookRecall({ ...ON_DOM, confirm: { [prose]: true } })).applicable,
  ).toHaveLength(1);
});

test("the lesson typical of this place ranks first, and limit cuts the rest", async () => {
  const { maintainer } = await openGate();
  const typicalOf = (os) => ({
    preconditions: { ...XPATH.preconditions, typical_env: { renderer: "dom", os } },
  });
  await canary(maintainer, typicalOf("windows"));
  const { id } = await canary(maintainer, typicalOf("linux"));
  const { applicable } = await maintainer.playbookRecall({
    ...ON_DOM,
    environment: { renderer: "dom", os: "linux" },
    limit: 1,
  });
  expect(applicable.map((lesson) => lesson.id)).toEqual([id]);
});

test("every recall is recorded as a problem, also when nothing applied", async () => {
  const { agent, context } = await openGate();
  const { receipt } = await agent.playbookRecall({ ...ON_DOM, session_id: "s1" });
  await agent.outcomeReport({ receipt, outcome: "succeeded", steps: 14 });
  expect(await context.store.exposures.problems({})).toMatchObject([
    {
      receipt,
      session_id: "s1",
      environment: { renderer: "dom" },
      offers: [],
      outcome: "succeeded",
      followed: false,
      steps: 14,
    },
  ]);
});

test("what an agent reads of a lesson is inside a frame", async () => {
  const { maintainer } = await openGate();
  await canary(maintainer);
  const [framed] = framedTexts(playbookRecall.render(await maintainer.playbookRecall(ON_DOM)));
  expect(framed).toContain(XPATH.steps[0]);
  expect(framed).toContain("Only if: renderer = dom");
});

test("a lesson whose file is gone shows its age, is queued and is not presented as proven", async () => {
  const { maintainer, passDays } = await openGate();
  const cwd = temporaryFolder({ "scripts/deploy.sh": "echo" });
  const { id } = await canary(maintainer, { steps: ["Run `scripts/deploy.sh` first."] });
  for (const session_id of "abcde") await maintainer.playbookSave({ id, outcome: "succeeded", session_id });
  const recall = () => maintainer.playbookRecall({ ...ON_DOM, project: "shop", cwd });
  expect((await recall()).applicable).toMatchObject([{ proven: true, flags: [] }]);

  rmSync(join(cwd, "scripts/deploy.sh"));
  passDays(120);
  const stale = await recall();
  expect(stale.applicable).toMatchObject([
    { proven: false, age_days: 120, flags: [{ code: "missing_file" }] },
  ]);
  expect(playbookRecall.render(stale)).toMatch(/120 days ago[\s\S]*missing file: scripts\/deploy\.sh/);
  expect((await maintainer.reviewQueue()).flagged).toMatchObject([{ id }]);

  writeFileSync(join(cwd, "scripts/deploy.sh"), "echo");
  await recall();
  expect((await maintainer.reviewQueue()).flagged).toEqual([]);
});

test("the exploration share withholds playbooks from that share of sessions, and says so", async () => {
  const { maintainer } = await openGate({ settings: { exploration_share: 0.25 } });
  await active(maintainer);
  let withheld = 0;
  for (let session = 0; session < 120; session++) {
    const { applicable, warnings = [] } = await maintainer.playbookRecall({
      ...ON_DOM,
      session_id: `s${session}`,
    });
    expect(warnings.some(({ code }) => code === "exploring")).toBe(applicable.length === 0);
    withheld += Number(applicable.length === 0);
  }
  expect(withheld).toBeGreaterThan(18);
  expect(withheld).toBeLessThan(42);
});

test("action_check cautions only with a released taboo, under its conditions, even while exploring", async () => {
  const { maintainer, agent } = await openGate({ settings: { exploration_share: 1 } });
  const body = "Never run `git push --force`. Use `git push --force-with-lease`.";
  const { id } = await agent.lessonPropose({
    kind: "taboo",
    title: "Forced pushes lose work",
    body,
    preconditions: ON_LINUX,
  });
  const check = async (command, os) =>
    (await agent.actionCheck({ tool: "shell", input: { command }, environment: { os } })).cautions;
  expect(await check("git push --force", "linux")).toEqual([]);
  await maintainer.lessonApprove({ id });
  expect(await check("git push --force", "linux")).toEqual([
    {
      id,
      title: "Forced pushes lose work",
      advice: body,
      text: `Forced pushes lose work\n${body}\nOnly if: os = linux`,
    },
  ]);
  expect(await check("git push --force", "macos")).toEqual([]);
  expect(await check("git push", "linux")).toEqual([]);
});

test("a lesson about a missing file is not doubted because that file is missing", async () => {
  const { maintainer } = await openGate();
  const symptom = "Cannot find src/routes.gen.ts";
  await canary(maintainer, { title: "Generate the routes", symptom, steps: ["Generate src/routes.gen.ts"] });
  const place = { project: "shop", cwd: temporaryFolder(), environment: ON_DOM.environment };
  expect((await maintainer.playbookRecall({ query: symptom, ...place })).applicable).toMatchObject([
    { flags: [] },
  ]);
});
