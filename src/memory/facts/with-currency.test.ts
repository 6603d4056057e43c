import { expect, test } from "vitest";
import { openContext, openMemory } from "../../../test/support/open-memory.ts";
import { appendMemories } from "../retain/append-memories.ts";
import { drawAndRecordFacts } from "./record-facts.ts";
import { withCurrency } from "./with-currency.ts";

async function recalled(memory, query, more = {}) {
  return (await memory.recall({ query, ...more })).results.map(({ text, outdated }) => [text, outdated]);
}

test("a denial replaces a statement without deleting it", async () => {
  const memory = await openMemory();
  await memory.retain({ text: "We deploy on Fridays", observation_date: "2025-03-01" });
  await memory.retain({ text: "We no longer deploy on Fridays", observation_date: "2025-06-01" });
  expect(await recalled(memory, "deploy on Fridays")).toEqual([
    ["We no longer deploy on Fridays", false],
    ["We deploy on Fridays", true],
  ]);
  expect(await recalled(memory, "deploy on Fridays", { as_of: "2025-04-15" })).toEqual([
    ["We deploy on Fridays", false],
  ]);
});

test.each([
  ["text", (value) => ({ text: `api.port = ${value}` })],
  [
    "given facts",
    (value) => ({ text: `Noted ${value}`, facts: [{ entity: "api", predicate: "port", value }] }),
  ],
  [
    "an unknown predicate",
    (value) => ({ text: `Noted ${value}`, facts: [{ entity: "api port", predicate: "wibble", value }] }),
  ],
])("a late import doesn't displace the newest observation, as %s", async (_, write) => {
  let now = new Date("2025-06-01");
  const memory = await openMemory({ now: () => now });
  await memory.retain({ ...write(8080), observation_date: "2025-01-10" });
  now = new Date("2025-06-10");
  await memory.retain({ ...write(9090), observation_date: "2025-05-10" });
  await memory.retain({ ...write(7070), observation_date: "2025-02-10" });

  const [first, ...rest] = await recalled(memory, "api port");
  expect(first).toEqual([write(9090).text, false]);
  expect(rest.map(([, outdated]) => outdated)).toEqual([true, true]);
  expect((await recalled(memory, "api port", { as_of: "2025-03-01" }))[0]).toEqual([write(7070).text, false]);
  expect(await recalled(memory, "api port", { known_at: "2025-06-05" })).toEqual([[write(8080).text, false]]);
  const { history } = await memory.factHistory({ entity: "api.port" });
  expect(history.map(({ value, outdated }) => [value, outdated])).toEqual([
    ["8080", true],
    ["7070", true],
    ["9090", false],
  ]);
});

test.each([
  ["uses", "Postgres", "Redis"],
  ["likes", "jazz", "chess"],
  ["depends_on", "ledger", "search"],
  ["visited", "Rome", "Oslo"],
  ["tags", "red", "urgent"],
])("a second value of %s leaves the first current", async (predicate, first, second) => {
  const memory = await openMemory();
  for (const value of [first, second])
    await memory.retain({ text: `Billing ${value}`, facts: [{ entity: "billing", predicate, value }] });
  expect((await recalled(memory, "billing")).map(([, outdated]) => outdated)).toEqual([false, false]);
});

test("a given fact meets the sentence that says the same", async () => {
  const memory = await openMemory();
  await memory.retain({
    user_id: "kim",
    text: "Profile",
    facts: [{ entity: "Kim", predicate: "lives_in", value: "Oslo" }],
    observation_date: "2025-01-01",
  });
  await memory.retain({ user_id: "kim", text: "I moved to Bergen.", observation_date: "2025-02-01" });
  expect(await recalled(memory, "Oslo")).toEqual([
    ["I moved to Bergen.", false],
    ["Kim lives_in: Oslo", true],
  ]);
});

test("facts come back as facts only when asked for", async () => {
  const memory = await openMemory();
  await memory.retain({ text: "Morning all. The API port was 8080, but it is now 9090." });
  expect(await recalled(memory, "API port")).toEqual([
    ["Morning all. The API port was 8080, but it is now 9090.", false],
  ]);
  expect(await recalled(memory, "API port", { kinds: ["fact"] })).toEqual([
    ["API port: 9090", false],
    ["API port: formerly 8080", true],
  ]);
});

test("the current statement of another session isn't pulled into a read of one session", async () => {
  const memory = await openMemory();
  await memory.retain({ session_id: "a", text: "The port is 1111.", observation_date: "2025-01-01" });
  await memory.retain({ session_id: "b", text: "The port is 2222.", observation_date: "2025-02-01" });
  expect(await recalled(memory, "port", { session_id: "a" })).toEqual([["The port is 1111.", true]]);
});

test("a retracted statement replaces nothing, and its facts are not drawn again", async () => {
  const context = await openContext();
  const [older, newer] = await appendMemories(
    context,
    ["The port is 1111.", "The port is 2222."].map((text) => ({ kind: "episode", origin: "person", text })),
  );
  await drawAndRecordFacts(context, [older, newer]);
  const read = () => withCurrency(context, [{ ...older, score: 1 }], { filter: {} });
  expect(await read()).toMatchObject([{ id: newer.id }, { id: older.id, outdated: true }]);

  await context.store.memories.setState([newer.id], "retracted");
  expect(await read()).toMatchObject([{ id: older.id, outdated: false }]);
  expect(await drawAndRecordFacts(context, [newer])).toEqual([]);
});

test.each([
  ["I live in Austin. I'm allergic to peanuts.", "I live in Austin."],
  ["I live in Austin and peanuts give me hives.", "I live in Austin"],
])("a move outdates only the city in %j", async (text, part) => {
  const memory = await openMemory();
  await memory.retain({ text, observation_date: "2025-01-01" });
  await memory.retain({ text: "I moved to Denver.", observation_date: "2025-02-01" });
  const marked = { text, outdated: false, outdated_parts: [part] };
  expect((await memory.recall({ query: "peanuts" })).results).toMatchObject([marked]);
  expect((await memory.recall({ query: "Where do I live?" })).results).toMatchObject([
    { text: "I moved to Denver." },
    marked,
  ]);
  expect((await memory.memoryList({ kinds: ["episode"] })).memories[1]).toMatchObject(marked);
});
