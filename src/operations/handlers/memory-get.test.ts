import { expect, test } from "vitest";
import { openContext, openMemory } from "../../../test/support/open-memory.ts";
import { getMemory } from "../../memory/recall/get-memory.ts";
import { appendMemories } from "../../memory/retain/append-memories.ts";

test("a memory comes with its links, and only to its owner", async () => {
  const memory = await openMemory();
  const facts = [{ entity: "api", predicate: "port", value: "8080" }];
  const written = await memory.retain({ text: "It listens on 8080", facts, infer: false, user_id: "ada" });
  const [episode, fact] = [written.memories[0].id, written.facts[0].id];

  expect((await memory.memoryGet({ id: episode })).links).toEqual({ sources: [], derived: [fact] });
  expect((await memory.memoryGet({ id: fact })).links).toEqual({ sources: [episode], derived: [] });
  await expect(memory.memoryGet({ id: episode, user_id: "bo" })).rejects.toMatchObject({ code: "not_found" });
});

test("a replaced fact is outdated when it is read or listed", async () => {
  const memory = await openMemory();
  const ids = [];
  for (const [value, observation_date] of [
    ["8080", "2025-01-01"],
    ["9090", "2025-05-01"],
  ]) {
    const facts = [{ entity: "api", predicate: "port", value }];
    ids.push(
      (await memory.retain({ text: `Now on ${value}`, facts, infer: false, observation_date })).facts[0].id,
    );
  }
  expect((await memory.memoryGet({ id: ids[0] })).outdated).toBe(true);
  expect((await memory.memoryList({ kinds: ["fact"] })).memories).toMatchObject([
    { id: ids[1], outdated: false },
    { id: ids[0], outdated: true },
  ]);
});

test("a retracted memory is neither shown nor linked to", async () => {
  const context = await openContext();
  const [source] = await appendMemories(context, [{ kind: "episode", text: "a", origin: "person" }]);
  const [summary] = await appendMemories(context, [
    { kind: "summary", text: "b", origin: "rule", derived_from: [source.id] },
  ]);
  await context.store.memories.setState([source.id], "retracted");

  await expect(getMemory(context, source.id, {})).rejects.toMatchObject({ code: "not_found" });
  expect((await getMemory(context, summary.id, {})).links.sources).toEqual([]);
});

test("pages hold each memory once, whatever is written between them", async () => {
  const memory = await openMemory();
  for (const text of ["one", "two", "three", "four"]) await memory.retain({ text });
  const first = await memory.memoryList({ limit: 2 });
  await memory.retain({ text: "five" });
  const second = await memory.memoryList({ limit: 2, cursor: first.next_cursor });

  expect([...first.memories, ...second.memories].map(({ text }) => text)).toEqual([
    "four",
    "three",
    "two",
    "one",
  ]);
  expect(second.next_cursor).toBeNull();
});
