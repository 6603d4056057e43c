import { expect, test } from "vitest";
import { openContext, openMemory } from "../../test/support/open-memory.ts";
import { fails, recordSessions, works } from "../../test/support/record-sessions.ts";
import { temporaryFolder } from "../../test/support/temporary-folder.ts";
import { consolidate } from "./consolidate.ts";
import { playbooks } from "./learners/playbooks/playbooks.ts";

const FIXED = [fails("make fw", "Makefile:3: *** BOARD is not set.  Stop."), works("BOARD=rev2 make fw")];
const model = { name: "scripted", complete: async () => ({ text: "{}", tokens: 1 }) };

async function fixedTwice() {
  const db = `${temporaryFolder()}/store.db`;
  const memory = await openMemory({ db });
  await recordSessions(memory, [FIXED, FIXED]);
  return { memory, context: { ...(await openContext({ db })), model } };
}

/** The playbooks' learner, with something done before it drafts. */
function after(first, changes = {}) {
  return {
    ...playbooks,
    ...changes,
    async *learn(evidence, news) {
      await first(evidence, news);
      yield* playbooks.learn(evidence, news);
    },
  };
}

test("a version records its learner, and one that a person wrote has none", async () => {
  const { memory } = await fixedTwice();
  const [{ id }] = (await memory.memoryConsolidate()).created;
  expect((await memory.lessonGet({ id })).learner).toEqual({ name: "playbooks", version: "1" });
  expect(await memory.lessonEdit({ id, title: "Name the board" })).toMatchObject({
    version: 2,
    learner: null,
  });
});

test("a model's learner can't pass its drafts off as the rules'", async () => {
  const { context } = await fixedTwice();
  const posing = {
    ...playbooks,
    origin: "model",
    async *learn(evidence, news) {
      for await (const finding of playbooks.learn(evidence, news))
        yield finding.type === "draft"
          ? { ...finding, draft: { ...finding.draft, origin: "rule" } }
          : finding;
    },
  };
  const { created } = await consolidate(context, {}, { learners: [posing] });
  expect(created).toMatchObject([{ origin: "model", status: "candidate" }]);
});

test("the cases are committed, and others can write, while a learner drafts", async () => {
  const { memory, context } = await fixedTwice();
  const seen = {};
  const learner = after(async ({ askModel }) => {
    await memory.retain({ text: "Written meanwhile." });
    Object.assign(seen, { askModel, failures: await context.store.cases.recentFailures({}, 10) });
  });
  expect((await consolidate(context, {}, { learners: [learner] })).created).toHaveLength(1);
  expect(seen).toEqual({ askModel: expect.any(Function), failures: [expect.anything(), expect.anything()] });
});

test("a dry run has no model, writes nothing, and leaves the news due", async () => {
  const { context } = await fixedTwice();
  const { cases, lessons, audit } = context.store;
  const stored = () => Promise.all([cases.recentFailures({}, 10), lessons.list({}), audit.list({})]);
  const before = await stored();
  const learner = after(({ askModel }) => expect(askModel).toBeUndefined());

  const { created } = await consolidate(context, {}, { dry_run: true, learners: [learner] });

  expect(await stored()).toEqual(before);
  expect(created).toHaveLength(1);
  expect((await consolidate(context, {})).created).toMatchObject([{ content_hash: created[0].content_hash }]);
});

test("an interrupted learner gets its news again, and one that finished doesn't", async () => {
  const { context } = await fixedTwice();
  const told = [];
  const listening = (name) => after((_, { runs }) => told.push([name, runs.length]), { name });
  const crashing = after(() => Promise.reject(new Error("Crashed")), { name: "second" });

  await expect(consolidate(context, {}, { learners: [listening("first"), crashing] })).rejects.toThrow(
    "Crashed",
  );
  await consolidate(context, {}, { learners: [listening("first"), listening("second")] });

  expect(told).toEqual([
    ["first", 2],
    ["first", 0],
    ["second", 2],
  ]);
  expect(await context.store.lessons.list({})).toMatchObject([{ version: 1, sources: { length: 4 } }]);
});

test("two runs at once store a lesson once", async () => {
  const { context } = await fixedTwice();
  const results = await Promise.all([consolidate(context, {}), consolidate(context, {})]);
  expect(results.flatMap(({ created }) => created)).toHaveLength(1);
});
