import { describe, expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { EXAMPLE_TRANSCRIPTS } from "../../../test/support/project-paths.ts";
import { XPATH_PLAYBOOK } from "../../../test/support/xpath-playbook.ts";
import { DAY } from "../../core/clock.ts";
import { findDecay } from "../../gate/health/decay.ts";

const ERROR = "The element can't be located";

async function withPlaybook(options = {}) {
  const memory = await openMemory({ project: "shop", ...options });
  const { id } = await memory.lessonApprove({ id: (await memory.playbookSave(XPATH_PLAYBOOK)).id });
  let sessions = 0;
  async function work(
    times: number,
    { query = ERROR, environment = {}, outcome = "succeeded", steps = undefined },
  ) {
    for (let time = 0; time < times; time++) {
      const session_id = `s${sessions++}`;
      const asked = {
        query: `${query} (${session_id})`,
        session_id,
        environment: { renderer: "dom", ...environment },
      };
      await memory.outcomeReport({ receipt: (await memory.playbookRecall(asked)).receipt, outcome, steps });
    }
  }
  return { memory, id, work };
}

test("an empty store is healthy", async () => {
  expect(await (await openMemory()).healthReport()).toMatchObject({
    dogma: { flagged: false, exploration_rate: 0, reuse_rate: 0 },
    over_abstraction: [],
    degrading: [],
    stale: [],
    queue: { pending: 0 },
  });
});

describe("more reuse and less exploration", () => {
  test.each([
    [9, true],
    [3, false],
    [undefined, false],
  ])("with new problems going from 4 steps to %s, dogma is %s", async (steps, flagged) => {
    const { memory, work } = await withPlaybook();
    await work(8, { query: "Rename the invoice table", steps: 4 });
    await work(8, { steps });
    expect((await memory.healthReport()).dogma).toMatchObject({
      flagged,
      exploration_rate: 0.5,
      reuse_rate: 0.5,
    });
  });
});

test("finds decay before demotion does, with the fact that changed", async () => {
  const { memory, id, work } = await withPlaybook();
  await work(12, { environment: { "dep.react": "18.3.1", os: "linux" } });
  expect((await memory.healthReport()).degrading).toEqual([]);
  await work(4, { environment: { "dep.react": "19.0.0", os: "linux" }, outcome: "deviated" });

  expect((await memory.healthReport()).degrading).toMatchObject([
    {
      id,
      success_before: 1,
      success_since: 0,
      changed: [{ key: "dep.react", was: "18.3.1", now: "19.0.0" }],
    },
  ]);
  expect((await memory.lessonGet({ id })).status).toBe("active");
  expect((await memory.lessonHistory({ id })).exposures).toHaveLength(16);
});

test("failures that are spread evenly are no decay", () => {
  const uses = Array.from({ length: 60 }, (_, index) => ({
    at: "",
    succeeded: index % 4 !== 3,
    environment: {},
  }));
  expect(findDecay(uses)).toBeUndefined();
});

test("finds a version that no longer covers its source cases, and counts the failures before a lesson", async () => {
  const memory = await openMemory();
  await memory.transcriptImport({ paths: [EXAMPLE_TRANSCRIPTS] });
  const [{ id, preconditions }] = (await memory.memoryConsolidate()).created;
  expect((await memory.healthReport()).over_abstraction).toEqual([]);
  expect((await memory.lessonEffects()).lessons[0]).toMatchObject({
    id,
    failures_before: 3,
    failures_since: 0,
  });

  await memory.lessonEdit({
    id,
    preconditions: { ...preconditions, must: ["os = aix"], typical_env: "elsewhere" },
  });

  expect((await memory.healthReport()).over_abstraction).toMatchObject([
    { id, version: 2, covered: 0, total: 3 },
  ]);
});

test("finds a released lesson that doesn't cover evidence which it gained later", async () => {
  const memory = await openMemory({ project: "shop" });
  for (const [session_id, output] of Object.entries({ s1: ERROR, s2: "The disk is full" })) {
    const steps = [{ tool: "shell", input: { command: "node e2e.js" }, output, ok: false }];
    await memory.trajectoryRecord({ session_id, task: "Run it", outcome: "failed", steps });
  }
  const { id } = await memory.playbookSave({ ...XPATH_PLAYBOOK, evidence: ["s1"] });
  await memory.lessonApprove({ id });
  expect((await memory.healthReport()).over_abstraction).toEqual([]);
  await memory.playbookSave({ ...XPATH_PLAYBOOK, evidence: ["s2"] });
  expect((await memory.healthReport()).over_abstraction).toMatchObject([
    { id, version: 1, covered: 1, total: 2 },
  ]);
});

test("a lesson that nothing has confirmed for long is stale", async () => {
  let now = Date.parse("2026-01-01");
  const { memory, id } = await withPlaybook({ now: () => new Date(now) });
  now += 120 * DAY;
  expect((await memory.healthReport()).stale).toMatchObject([
    { id, reason: expect.stringContaining("120 days") },
  ]);
});

describe("diagnose", () => {
  const aboutXpath = { query: ERROR, expected: "full XPath" };

  test.each([
    [{ renderer: "dom" }, "none", "is offered"],
    [{ renderer: "canvas" }, "experience", "renderer is canvas"],
    [{}, "experience", "blocked"],
  ])("a lesson in %j: %s", async (environment, layer, reason) => {
    const { memory, id } = await withPlaybook();
    expect(await memory.diagnose({ ...aboutXpath, environment })).toMatchObject({
      layer,
      id,
      reason: expect.stringContaining(reason),
    });
    expect((await memory.lessonHistory({ id })).exposures).toEqual([]);
  });

  test("a lesson that is misapplied, or rolled back", async () => {
    const { memory, id, work } = await withPlaybook();
    await work(2, { outcome: "deviated" });
    const instead = { query: ERROR, expected: "click by coordinates", environment: { renderer: "dom" } };
    expect(await memory.diagnose(instead)).toMatchObject({
      layer: "experience",
      id,
      reason: expect.stringContaining("misapplied"),
    });
    await memory.lessonRollback({ id });
    expect((await memory.diagnose(aboutXpath)).reason).toContain("rolled_back");
  });

  test.each([
    ["api port", "9090", "none", "place 1"],
    ["api port", "8080", "reflection", "superseded"],
    ["money back", "Refunds take five days", "storage", "doesn't find it"],
    ["holidays", "closed in August", "storage", "never stored"],
    ["theme", "dark theme", "storage", "another project"],
  ])("%s, expecting %s: %s", async (query, expected, layer, reason) => {
    const memory = await openMemory({ project: "shop" });
    await memory.retain({ text: "The API port is 8080.", observation_date: "2025-01-10" });
    await memory.retain({ text: "The API port is 9090.", observation_date: "2025-05-10" });
    await memory.retain({ text: "Refunds take five days." });
    await memory.retain({ text: "The blog has a dark theme.", project: "blog" });
    expect(await memory.diagnose({ query, expected })).toMatchObject({
      layer,
      reason: expect.stringContaining(reason),
    });
  });
});
