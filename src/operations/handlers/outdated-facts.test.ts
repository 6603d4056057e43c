import { expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";

async function withPortFact() {
  const memory = await openMemory({ project: "shop" });
  let day = 0;
  const say = (text, more = {}) =>
    memory.retain({ text, session_id: `s${++day}`, observation_date: `2025-01-1${day}`, ...more });
  for (let time = 0; time < 3; time++) await say("The API port is 8080");
  const [{ id }] = (await memory.memoryConsolidate()).created;
  const offered = async () => (await memory.playbookRecall({ query: "what is the API port" })).applicable;
  return { memory, id, say, offered };
}

test("a learned fact is no longer offered once a later statement replaces it", async () => {
  const { memory, id, say, offered } = await withPortFact();
  await say("The cache is Redis");
  await say("The API port is 7070", { project: "blog" });
  expect(await offered()).toMatchObject([{ id }]);

  await say("The API port is 9090 now");
  expect(await offered()).toEqual([]);
  expect(await memory.lessonGet({ id })).toMatchObject({ status: "expired" });
  expect((await memory.memoryConsolidate()).created).toEqual([]);
  expect(await offered()).toEqual([]);
});

test("a fact that changed and changed back stays", async () => {
  const { id, say, offered } = await withPortFact();
  await say("The API port is 9090 now");
  await say("The API port is 8080 now");
  expect(await offered()).toMatchObject([{ id }]);
});

test("a person's contradiction ends it, and an agent's doesn't", async () => {
  const { id, say, offered } = await withPortFact();
  await say(undefined, { messages: [{ role: "assistant", content: "The API port is 9090" }] });
  expect(await offered()).toMatchObject([{ id }]);
  await say("The API port is not 8080");
  expect(await offered()).toEqual([]);
});

test("a written fact yields to what is said after its release, and not to what was said before", async () => {
  let minutes = 0;
  const memory = await openMemory({
    project: "shop",
    now: () => new Date(Date.UTC(2025, 2, 1, 0, minutes++)),
  });
  await memory.retain({ text: "The API port is 7070", observation_date: "2025-01-01" });
  const { id } = await memory.lessonPropose({ kind: "fact", title: "Port", body: "The API port is 8080" });
  await memory.lessonApprove({ id });
  expect((await memory.lessonGet({ id })).status).toBe("canary");
  await memory.retain({ text: "The API port is 9090 now" });
  expect((await memory.lessonGet({ id })).status).toBe("expired");
});
