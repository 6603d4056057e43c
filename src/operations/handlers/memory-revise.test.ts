import { expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";

/** A memory in three versions, and the fact that was drawn from the second. */
async function revisedTwice() {
  const memory = await openMemory();
  const { id } = (await memory.retain({ text: "The API port is 8080." })).memories[0];
  await memory.memoryRevise({ id, text: "The API port is 9090." });
  const [fact] = (await memory.memoryList({ kinds: ["fact"] })).memories;
  await memory.memoryRevise({ id, text: "The API port is 7070." });
  const texts = async () => (await memory.memoryVersions({ id })).versions.map(({ text }) => text);
  return { memory, id, fact, texts };
}

test("erasing any version erases them all", async () => {
  const { memory, id, texts } = await revisedTwice();
  await memory.forget({ id: `${id}.v2`, dry_run: false });
  await expect(texts()).rejects.toMatchObject({ code: "not_found" });
  expect((await memory.recall({ query: "API port" })).results).toEqual([]);
});

test("a version that went with its fact shows no words", async () => {
  const { memory, fact, texts } = await revisedTwice();
  await memory.retract({ id: fact.id });
  expect(await texts()).toEqual(["The API port is 8080.", "", "The API port is 7070."]);
});

test("erasing a fact erases the earlier versions that state it too", async () => {
  const memory = await openMemory();
  const { id } = (await memory.retain({ text: "The API port is 8080." })).memories[0];
  await memory.memoryRevise({ id, metadata: { team: "web" } });
  const [fact] = (await memory.memoryList({ kinds: ["fact"] })).memories;

  await memory.forget({ id: fact.id, dry_run: false });

  await expect(memory.memoryGet({ id })).rejects.toMatchObject({ code: "not_found" });
});

test("numbering goes on after a middle version was erased", async () => {
  const { memory, id, fact } = await revisedTwice();
  await memory.forget({ id: fact.id, dry_run: false });
  expect((await memory.memoryRevise({ id, text: "The API port is 6060." })).id).toBe(`${id}.v4`);
});

test("the dates that it mentions follow its text", async () => {
  const memory = await openMemory();
  const { id, metadata } = (await memory.retain({ text: "We launch on 3 March 2031." })).memories[0];

  const tagged = await memory.memoryRevise({ id, metadata: { team: "web" } });
  expect(tagged.metadata).toEqual({ team: "web", mentioned_dates: metadata.mentioned_dates });
  expect((await memory.memoryRevise({ id, text: "The launch is off." })).metadata).toEqual({ team: "web" });
});
