import { join } from "node:path";
import { expect, it } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { scriptedModel } from "../../../test/support/scripted-model.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { EVALUATION_SET } from "./evaluate-extractor.ts";

const WRITE = { text: "Phew, kiln finally answers over at 7300.", observation_date: "2025-03-01" };
const KILN = [{ entity: "kiln", predicate: "port", value: "7300" }];
const conflict = { code: "conflict" };

function capable({ prompt }) {
  const sample = EVALUATION_SET.find(({ text }) => prompt.includes(text));
  return (
    sample?.values.map((value) => ({ entity: "it", predicate: "has", value, quote: sample.text })) ?? KILN
  );
}

/** A store whose baseline is "first", and a connection to it with the model "second". */
async function changingModels(second = capable) {
  const db = join(temporaryFolder(), "store.db");
  const connect = (name, script, more = {}) =>
    openMemory({ db, model: { ...scriptedModel(script), name, ...more } });
  const before = await connect("first", capable);
  await before.retain(WRITE);
  return { before, after: await connect("second", second), connect, db };
}

const standings = async (memory) =>
  Object.fromEntries((await memory.extractorList()).extractors.map(({ model, status }) => [model, status]));

it("makes the first extractor that works the baseline, and not the first that is tried", async () => {
  const db = join(temporaryFolder(), "store.db");
  await (
    await openMemory({ db, model: { ...scriptedModel(new Error("No such model")), name: "typo" } })
  ).retain(WRITE);
  const memory = await openMemory({ db, model: scriptedModel(KILN) });
  expect(await memory.extractionRetry()).toMatchObject({ done: 1 });
  expect(await standings(memory)).toEqual({ scripted: "active" });
});

it("queues the writes of a new model or prompt, and says so", async () => {
  const { after, connect } = await changingModels();
  for (const memory of [after, await connect("first", capable, { extraction_instructions: "Only ports." })]) {
    expect(await memory.retain(WRITE)).toMatchObject({
      memories: [{ text: WRITE.text }],
      extraction: "pending",
      warnings: [{ code: "extractor_not_released", message: expect.stringContaining("extractor evaluate") }],
    });
  }
  expect((await after.extractionStatus()).spend.calls).toBe(1);
});

it("releases through evaluation, approval and a canary, and rolls back in one step", async () => {
  const { before, after } = await changingModels();
  await after.retain(WRITE);
  const { version } = (await after.extractorList()).extractors.find(({ configured }) => configured);
  await expect(after.extractorApprove({ version })).rejects.toMatchObject(conflict);
  expect((await after.extractorEvaluate()).evaluation).toMatchObject({
    verdict: "passed",
    covered: 11,
    misfires: 0,
  });
  await expect(after.extractorPromote({ version })).rejects.toMatchObject(conflict);
  await after.extractorApprove({ version });
  await expect(after.extractorPromote({ version })).rejects.toThrow("has not shown that it works");

  for (let write = 0; write < 39; write++) await after.retain(WRITE);
  await after.extractionRetry();
  const { pending } = await after.extractionStatus();
  expect(pending).toBeGreaterThan(0);
  expect(pending).toBeLessThan(40);
  await after.extractorPromote({ version });
  expect(await after.extractionRetry()).toMatchObject({ done: pending, remaining: 0 });
  expect(await standings(after)).toEqual({ first: "superseded", second: "active" });
  expect((await before.retain(WRITE)).extraction).toBe("pending");

  expect(await after.extractorRollback({ version })).toMatchObject({
    withdrawn: 40,
    requeued: 40,
    facts: { visible: 0, retracted: 40 },
  });
  expect(await standings(after)).toEqual({ first: "active", second: "rolled_back" });
  expect((await after.retain(WRITE)).extraction).toBe("pending");
  expect((await before.extractionRetry()).facts).toHaveLength(42);

  const { events } = await after.auditLog({ id: version });
  expect(events.map(({ action }) => action.replace("extractor_", ""))).toEqual([
    "proposed",
    "evaluated",
    "approved",
    "promoted",
    "rolled_back",
  ]);
}, 30_000);

it.each([
  ["finds nothing", () => []],
  [
    "makes things up",
    (request) => [...capable(request), { entity: "moon", predicate: "made of", value: "cheese" }],
  ],
  ["answers in prose", () => "Certainly!"],
])("can't approve an extractor that %s", async (_, script) => {
  const { after } = await changingModels(script);
  const { version, evaluation } = await after.extractorEvaluate();
  expect(evaluation.verdict).toBe("failed");
  await expect(after.extractorApprove({ version })).rejects.toMatchObject(conflict);
});

it("gives no verdict in an outage", async () => {
  const { after } = await changingModels(() => new Error("Down"));
  await expect(after.extractorEvaluate()).rejects.toMatchObject({ code: "model_failed" });
});

it("drops the answer of an extractor that was rolled back while it was being asked", async () => {
  const { before, connect } = await changingModels();
  const [{ version }] = (await before.extractorList()).extractors;
  const slow = await connect("first", async () => (await before.extractorRollback({ version })) && KILN);
  expect(await slow.retain(WRITE)).toMatchObject({ extraction: "pending", facts: [] });
});

it("keeps every decision from an agent", async () => {
  const agent = await openMemory({ role: "agent", model: scriptedModel(capable) });
  for (const step of ["evaluate", "approve", "promote", "rollback"]) {
    await expect(agent.call(`extractor_${step}`, { version: "any" })).rejects.toMatchObject({
      code: "forbidden",
    });
  }
});
