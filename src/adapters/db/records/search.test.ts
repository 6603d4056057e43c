import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { openContext } from "../../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../../test/support/temporary-folder.ts";
import type { Context } from "../../../core/context.ts";
import { analyse } from "../../../memory/recall/analyse.ts";
import { recallMemories } from "../../../memory/recall/recall.ts";
import { appendMemories } from "../../../memory/retain/append-memories.ts";
import { embedPending } from "../../../memory/retain/embed-pending.ts";
import { termToken } from "../search/keyword-index.ts";

const write = (context: Context, texts: string[], owner = {}) =>
  appendMemories(
    context,
    texts.map((text) => ({ kind: "episode", origin: "person", text, ...owner })),
  );

const repeated = (count: number, text: string) => Array.from({ length: count }, () => text);

async function found({ store }: Pick<Context, "store">, term: string, filter = {}) {
  const collection = await store.search.collection(filter);
  const [slots] = await collection.holding([term]);
  return slots.map((slot) => collection.entries[slot].sequence);
}

test("a reader follows another connection's writes, retractions and erasures", async () => {
  const db = join(temporaryFolder(), "store.db");
  const [writer, reader] = [await openContext({ db }), await openContext({ db })];
  const written = [];
  for (const size of [1, 126, 1, 1, 300, 7]) {
    written.push(...(await write(writer, repeated(size, "otter"))));
    await write(writer, repeated(size % 2, "badger"));
    const expected = written.map(({ sequence }) => sequence);
    expect(await Promise.all([found(reader, "otter"), found(reader, "otter")])).toEqual([expected, expected]);
  }

  await writer.store.memories.setState([written[0].id], "retracted");
  expect(await found(reader, "otter")).toHaveLength(435);
  expect(await writer.store.memories.erase([written[1].id, written.at(-1).id, "mem_none"])).toBe(2);
  await write(writer, repeated(200, "badger"));
  expect(await found(reader, "otter")).toEqual(written.slice(2, -1).map(({ sequence }) => sequence));
});

test("what a rehearsal wrote is found only within it", async () => {
  const context = await openContext();
  const within = await context.store.rehearse(async (store) => {
    await write({ ...context, store }, ["otter"]);
    return found({ store }, "otter");
  });
  await write(context, ["badger"]);
  expect([within, await found(context, "otter"), await found(context, "badger")]).toEqual([[1], [], [1]]);
});

test("a read across hundreds of users finds them all, and nothing of another agent", async () => {
  const context = await openContext();
  for (let user = 0; user < 260; user++)
    await write(context, ["otter"], { user_id: `u${user}`, agent_id: user % 20 ? "a" : "b" });
  expect(await found(context, "otter", { agent_id: "a" })).toHaveLength(247);
  expect(await found(context, "otter", { agent_id: "b" })).toHaveLength(13);
});

test("erasure leaves no word, token or vector in the file", async () => {
  const db = join(temporaryFolder(), "store.db");
  const context = await openContext({ db });
  const [secret] = await write(context, ["quokkafjord", ...repeated(300, "otter")]);
  await context.store.search.addVectors("toy", [
    { sequence: secret.sequence, vector: [...Buffer.from("\x7fVECTORBYTES")] },
  ]);
  const traces = () => {
    const other = new Sqlite(db);
    other.pragma("wal_checkpoint(truncate)");
    const copy = other.serialize();
    other.close();
    return ["quokkafjord", termToken("quokkafjord").slice(2), "VECTORBYTES"].filter((trace) =>
      copy.includes(trace),
    );
  };

  expect(traces()).toHaveLength(3);
  await context.store.memories.erase([secret.id]);
  expect(traces()).toEqual([]);
});

test("among thousands of vectors, the shortlist holds the nearest that is admitted", async () => {
  const context = await openContext();
  // All on one side of the origin, as some models' are.
  const vectorOf = (seed: number) =>
    Array.from({ length: 96 }, (_, index) => 2 + ((Math.sin(seed * 96 + index) * 43758.5) % 1));
  const memories = await write(context, repeated(2000, "otter"));
  await context.store.search.addVectors(
    "toy",
    memories.map(({ sequence }) => ({ sequence, vector: vectorOf(sequence) })),
  );
  const collection = await context.store.search.collection({});
  const nearest = async (seed: number, admits = (_) => true) => {
    const { nearest } = await collection.similarTo({
      model: "toy",
      vector: vectorOf(seed),
      limit: 1,
      admits,
    });
    return nearest[0].entry.sequence;
  };

  for (const seed of [1, 700, 1999]) expect(await nearest(seed)).toBe(seed);
  expect(await nearest(700, (entry) => entry.sequence === 5)).toBe(5);
});

test("a memory that was taken out of the index is found again when it is put back", async () => {
  const context = await openContext();
  const memories = [
    ...(await write(context, repeated(200, "otter"))),
    ...(await write(context, repeated(3, "otter"))),
  ];
  for (const memory of [memories[5], memories[127], memories[201], memories[202]]) {
    await context.store.summaries.unindex(memory.id);
    expect(await found(context, "otter")).toHaveLength(202);
    await context.store.search.add([{ memory, analysis: analyse(memory) }]);
    expect(await found(context, "otter")).toEqual(memories.map(({ sequence }) => sequence));
  }
  expect(await context.store.memories.erase(memories.map(({ id }) => id))).toBe(203);
});

test("a reader drops a withdrawn summary in place, and then answers as a new reader does", async () => {
  const db = join(temporaryFolder(), "store.db");
  const embedder = { name: "toy", embed: async (texts) => texts.map((text) => [1, text.length]) };
  const [writer, reader] = [await openContext({ db }), await openContext({ db })];
  const turns = await write(writer, [...repeated(40, "otter"), "otter badger"]);
  const summaries = await write(writer, repeated(3, "otter badger stoat"), { kind: "summary" });
  await embedPending({ ...writer, embedder }, [...turns, summaries[0], summaries[2]]);
  const ask = (context) => recallMemories(context, { query: "otter badger today", filter: {}, limit: 3 });
  const entries = async () => (await reader.store.search.collection({})).entries;
  await ask(reader);
  const loaded = await entries();

  await writer.store.summaries.unindex(summaries[0].id);
  await writer.store.memories.setState([summaries[1].id], "retracted");
  const [others] = await write(writer, ["otter"], { user_id: "other" });
  expect(await ask(reader)).toEqual(await ask(await openContext({ db })));
  expect(await entries()).toBe(loaded);

  await embedPending({ ...writer, embedder }, [others]);
  const warnings = [];
  const byMeaning = await ask({ ...reader, embedder, warn: (warning) => warnings.push(warning) });
  expect(byMeaning.filter(({ kind }) => kind === "summary").map(({ id }) => id)).toEqual([summaries[2].id]);
  expect(warnings).toEqual([]);
});

test("one user's retraction makes no other user's memories load again", async () => {
  const context = await openContext();
  await write(context, ["otter"], { user_id: "ada" });
  const [retracted] = await write(context, ["otter"], { user_id: "bo" });
  const { entries } = await context.store.search.collection({ user_id: "ada" });
  await context.store.memories.setState([retracted.id], "retracted");
  expect((await context.store.search.collection({ user_id: "ada" })).entries).toBe(entries);
});

test("a reader that has missed more changes than are kept starts afresh", async () => {
  const context = await openContext();
  const [kept, ...others] = await write(context, repeated(300, "otter"), { kind: "summary" });
  expect(await found(context, "otter")).toHaveLength(300);
  await context.store.memories.setState(
    others.map(({ id }) => id),
    "retracted",
  );
  expect(await found(context, "otter")).toEqual([kept.sequence]);
});
