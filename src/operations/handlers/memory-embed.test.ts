import { join } from "node:path";
import { expect, test } from "vitest";
import { modelServer } from "../../../test/support/model-server.ts";
import { openMemory } from "../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { toyEmbedder } from "../../../test/support/toy-embedder.ts";
import { endpointEmbedder } from "../../adapters/embedders/hosted-embedder.ts";
import { embedTexts } from "../../memory/recall/embed-texts.ts";

const ANIMAL = /heron|wildlife/;
const MONEY = /invoice|finance/;

test("meaning finds what no word does, and nothing that is unrelated", async () => {
  const memory = await openMemory({ embedder: toyEmbedder("toy", [ANIMAL, MONEY]) });
  for (const text of ["A heron by the pond", "The invoice went out"]) await memory.retain({ text });
  expect((await memory.recall({ query: "wildlife" })).results).toMatchObject([
    { text: "A heron by the pond" },
  ]);
  expect((await memory.recall({ query: "volcano" })).results).toEqual([]);
});

test("vectors of different models never meet, and re-embedding resumes", async () => {
  const db = join(temporaryFolder(), "store.db");
  const a = await openMemory({ db, embedder: toyEmbedder("A", [ANIMAL], 8) });
  for (let row = 0; row < 150; row++)
    await a.retain({ text: row === 140 ? "heron" : `row ${row}`, infer: false });

  const b = await openMemory({ db, embedder: toyEmbedder("B", [MONEY], 12) });
  await b.retain({ text: "invoice" });
  expect(await b.recall({ query: "heron" })).toMatchObject({
    results: [{ text: "heron" }],
    warnings: [{ code: "embeddings_pending", message: expect.stringContaining("150 memories") }],
  });

  // C puts animals in the dimension where B has money.
  const toy = toyEmbedder("C", [ANIMAL], 12);
  let callsLeft = 3;
  const embed = async (texts, purpose) =>
    callsLeft-- > 0 ? toy.embed(texts, purpose) : Promise.reject(new Error("down"));
  const c = await openMemory({ db, embedder: { name: "C", embed } });
  expect((await c.recall({ query: "wildlife" })).results).toEqual([]);
  expect(await c.memoryEmbed({ prune: true })).toMatchObject({
    embedded: 64,
    pending: 87,
    pruned: 0,
    warnings: [{ code: "embedding_failed" }],
  });

  callsLeft = Infinity;
  expect(await c.memoryEmbed({ prune: true })).toEqual({ model: "C", embedded: 87, pending: 0, pruned: 151 });
  expect(await c.recall({ query: "wildlife" })).toEqual({
    results: [expect.objectContaining({ text: "heron" })],
  });
  expect((await a.recall({ query: "wildlife" })).results).toEqual([]);
});

test("a model whose vectors change length under one name is embedded again", async () => {
  const db = join(temporaryFolder(), "store.db");
  await (await openMemory({ db, embedder: toyEmbedder("latest", [ANIMAL], 8) })).retain({ text: "heron" });
  const memory = await openMemory({ db, embedder: toyEmbedder("latest", [ANIMAL], 12) });
  expect((await memory.recall({ query: "wildlife" })).results).toEqual([]);
  expect(await memory.memoryEmbed()).toMatchObject({ embedded: 1 });
  expect((await memory.recall({ query: "wildlife" })).results).toHaveLength(1);
});

test.each([
  ["throws", () => Promise.reject(new Error("down"))],
  ["gives too few vectors", async () => []],
  ["gives NaN", async (texts) => texts.map(() => [1, Number.NaN])],
])("an embedder that %s costs no write and no keyword", async (_, embed) => {
  const memory = await openMemory({ embedder: { name: "faulty", embed } });
  const failed = expect.arrayContaining([expect.objectContaining({ code: "embedding_failed" })]);
  expect((await memory.retain({ text: "heron" })).warnings).toEqual(failed);
  expect(await memory.recall({ query: "heron" })).toMatchObject({
    results: [{ text: "heron" }],
    warnings: failed,
  });
});

test("a text that is refused at any length holds no other back", async () => {
  const toy = toyEmbedder("toy", [ANIMAL]);
  const embed = async (texts, purpose) =>
    texts.some((text) => text === "" || text.includes("banned"))
      ? Promise.reject(new Error("Filtered."))
      : toy.embed(texts, purpose);
  const memory = await openMemory({ embedder: { name: "toy", embed } });
  const messages = ["banned", "heron", "invoice"].map((content) => ({ role: "user", content }));
  await memory.retain({ messages, infer: false });

  expect(await memory.memoryEmbed()).toMatchObject({
    embedded: 0,
    pending: 1,
    warnings: [{ message: expect.stringContaining("Filtered.") }],
  });
  expect((await memory.recall({ query: "wildlife" })).results[0].text).toBe("heron");
  expect(await embedTexts({ name: "toy", embed }, [""], "document")).not.toContainEqual(expect.any(Error));
});

const LONG_TEXT = "heron ".repeat(100).trim();

test.each([429, 503])(
  "HTTP %i from an endpoint is retried with the whole text, and nothing else is sent",
  async (status) => {
    const server = await modelServer({ status, headers: { "retry-after": "0" } });
    await expect(embedTexts(endpointEmbedder(server.model), [LONG_TEXT], "document")).rejects.toThrow(
      `HTTP ${status}`,
    );
    expect(server.requests.map(({ body }) => body.input)).toEqual([[LONG_TEXT], [LONG_TEXT], [LONG_TEXT]]);
  },
);

test.each([
  [{ status: 429 }, 1],
  [{ statusCode: 429 }, 1],
  [{ response: { status: 503 } }, 1],
  [{ lastError: { statusCode: 429 } }, 1],
  [{ status: 400 }, 0],
  [{ status: 500 }, 0],
])(
  "a long text that is refused with %j leaves %i to embed later, and is otherwise shortened",
  async (fault, pending) => {
    const toy = toyEmbedder("toy", [ANIMAL]);
    const embed = async (texts, purpose) =>
      texts.some((text) => text.length > 200)
        ? Promise.reject(Object.assign(new Error("No."), fault))
        : toy.embed(texts, purpose);
    const memory = await openMemory({ embedder: { name: "toy", embed } });
    await memory.retain({ text: LONG_TEXT, infer: false });
    expect(await memory.memoryEmbed()).toMatchObject({ embedded: 0, pending });
  },
);
