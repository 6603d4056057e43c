import { describe, expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { XPATH_PLAYBOOK } from "../../../test/support/xpath-playbook.ts";

const query = "The element can't be located";
const [dom, canvas] = [{ renderer: "dom" }, { renderer: "canvas" }];

async function withPlaybook() {
  const memory = await openMemory({ project: "shop" });
  const { id } = await memory.lessonApprove({ id: (await memory.playbookSave(XPATH_PLAYBOOK)).id });
  return { memory, id };
}

describe("dogma is found in recorded runs", () => {
  const asking = { session: true, report: true };
  test.each([
    ["when requests name no session", { report: true }, { report: true }, 9, true],
    ["when nobody reports", { session: true }, { session: true }, 9, true],
    ["when the early runs never asked", undefined, asking, 9, true],
    ["but not when they only got quicker", undefined, asking, 2, false],
  ])("%s", async (_, early, late, steps, flagged) => {
    const { memory } = await withPlaybook();
    async function work(task, length, how) {
      const session_id = task;
      const asked =
        how &&
        (await memory.playbookRecall({ query: task, environment: dom, ...(how.session && { session_id }) }));
      if (how?.report) await memory.outcomeReport({ receipt: asked.receipt, outcome: "succeeded" });
      const step = (_, index) => ({
        tool: "shell",
        input: { command: `make ${index}` },
        output: "",
        ok: true,
      });
      await memory.trajectoryRecord({
        session_id,
        task,
        outcome: "succeeded",
        steps: Array.from({ length }, step),
      });
    }
    for (let time = 0; time < 6; time++) await work(`Rename table ${time}`, 3, early);
    for (let time = 0; time < 6; time++) await work(`${query} ${time}`, steps, late);
    expect((await memory.healthReport()).dogma.flagged).toBe(flagged);
  });
});

describe("diagnose", () => {
  test("knows a blocked lesson by its id, its symptom or a recollection of it", async () => {
    const { memory, id } = await withPlaybook();
    for (const expected of [id, XPATH_PLAYBOOK.symptom, "try the full XPath"]) {
      expect(await memory.diagnose({ query, expected, environment: canvas })).toMatchObject({
        layer: "experience",
        id,
      });
    }
  });

  test("names the retry breaker", async () => {
    const { memory, id } = await withPlaybook();
    for (const _ of [1, 2]) await memory.playbookSave({ id, outcome: "deviated", session_id: "s" });
    const verdict = await memory.diagnose({ query, expected: "XPath", environment: dom, session_id: "s" });
    expect(verdict).toMatchObject({ layer: "experience", reason: expect.stringContaining("withheld") });
  });

  test("follows a proposed fact through the gate", async () => {
    const memory = await openMemory({ project: "shop" });
    const { id } = await memory.lessonPropose({
      kind: "fact",
      title: "Queue",
      body: "The queue broker is NATS",
    });
    const complaint = { query: "queue broker", expected: "NATS" };
    expect((await memory.diagnose(complaint)).layer).toBe("experience");
    await memory.lessonApprove({ id });
    expect((await memory.diagnose(complaint)).layer).toBe("none");
  });

  test("doesn't blame an unrelated lesson for what recall returns", async () => {
    const { memory } = await withPlaybook();
    await memory.retain({ text: "The sitemap importer reads XPath" });
    expect((await memory.diagnose({ query: "sitemap importer", expected: "XPath" })).layer).toBe("none");
  });
});
