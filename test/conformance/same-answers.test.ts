import { describe, expect, test } from "vitest";
import { fillStore, LETTER_EMBEDDER, readStore } from "../support/fill-store.ts";
import { EACH_DATABASE } from "../support/new-store.ts";
import { openContext, openMemory } from "../support/open-memory.ts";

const now = () => new Date("2026-01-01T00:00:00Z");

const AWKWARD = [
  "before\0after the null",
  "東京タワーは高いです",
  "데이터베이스 연결 오류",
  "Crème brûlée à Zürich, İstanbul, Straße",
  `O'Brien said "it's 100% \\ done"; DROP TABLE memories; --`,
  "a & b | !c <-> d:* (e) NEAR/2 $1 ? {f,g} NULL",
  "👩‍👩‍👧 family e\u0301 \ud83d lone",
  "مرحبا بالعالم",
  "snake_case camelCase src/a-b.ts v1.2.3 ada@example.com",
  `long ${"x".repeat(5000)} word`,
  "the of and",
];
const QUERIES = [
  ...AWKWARD.map((text) => text.slice(0, 60)),
  "東京",
  "creme zurich",
  "o'brien",
  "%",
  "'",
  "\\",
  "camel",
];

/** What `work` finds on each database, with the ids and hashes that are drawn at random numbered in order. */
async function onEach(work, options = {}) {
  const answers = [];
  for (const [, newDatabase] of EACH_DATABASE) {
    const answer = await work(await openMemory({ db: await newDatabase(), now, ...options }));
    const seen = new Map();
    const numbered = (id) => seen.get(id) ?? seen.set(id, `#${seen.size}`).get(id);
    answers.push(
      JSON.parse(
        JSON.stringify(answer).replace(/\b[a-z]{3,4}_[0-9a-z]{20,24}\b|\b[0-9a-f]{64}\b/g, numbered),
      ),
    );
  }
  return answers;
}

describe("SQLite and PostgreSQL give the same answers", () => {
  test.each([
    ["keywords", "none"],
    ["meaning", LETTER_EMBEDDER],
  ])("on awkward text, by %s", async (_, embedder) => {
    const [sqlite, postgres] = await onEach(
      async (memory) => {
        for (const text of AWKWARD)
          await memory.retain({ text, user_id: "o'brien 東", metadata: { [text.slice(0, 9)]: text } });
        const found = [];
        for (const query of QUERIES)
          found.push(await memory.recall({ query, user_id: "o'brien 東", explain: true }));
        return found;
      },
      { embedder },
    );
    expect(postgres).toEqual(sqlite);
    expect(postgres[1].results[0].text).toBe(AWKWARD[1]);
    expect(postgres[4].results[0].text).toBe(AWKWARD[4]);
  });

  test("on the order of names, whatever the server's locale", async () => {
    const names = ["b", "A", "é", "a-b", "Z", "_x", "ab", "10", "9"];
    const [sqlite, postgres] = await onEach(async (memory) => {
      for (const project of names) await memory.retain({ project, text: "A note" });
      return (await memory.projectList()).projects.map(({ name }) => name);
    });
    expect(postgres).toEqual(sqlite);
    expect(postgres).toHaveLength(names.length);
  });

  test("on every kind of record, before and after an erasure", async () => {
    const [sqlite, postgres] = await onEach(async (memory) => {
      const ids = await fillStore(memory);
      const before = await readStore(memory);
      const { records } = await memory.forget({ user_id: ids.user_id, dry_run: false });
      const { results } = await memory.recall({ project: "shop", query: "API port certificate cart" });
      return { before, records, results };
    });
    expect(postgres).toEqual(sqlite);
    expect(JSON.stringify(postgres.before)).toContain("certificate");
    expect(JSON.stringify(postgres.results)).not.toContain("certificate");
  });

  test("on a memory with more distinct words than one tsvector holds", async () => {
    const text = Array.from({ length: 90_000 }, (_, n) => `w${n.toString(36)}`).join(" ");
    const [sqlite, postgres] = await onEach(async (memory) => {
      await memory.retain({ text, infer: false });
      return (await memory.recall({ query: `w${(89_999).toString(36)}` })).results.map(({ score }) => score);
    });
    expect(postgres).toEqual(sqlite);
    expect(postgres).toHaveLength(1);
  });
});

describe.each(EACH_DATABASE)("%s", (_, newDatabase) => {
  test("filters by metadata before the limit, in recall and in a list", async () => {
    const memory = await openMemory({ db: await newDatabase() });
    const metadata = { tier: 1, 'a"%': "東\\京", tags: { x: [1], y: null } };
    await memory.retain({ text: "The API port is 8080.", metadata });
    await memory.retain({ text: "A note on the port, and on much else.", metadata: { tier: 1 } });
    for (const other of [{ tier: 10 }, { tier: "1" }, { inner: { tier: 1 } }, {}])
      await memory.retain({ text: "The API port is 9090.", metadata: other });

    const recalled = async (metadata) =>
      (await memory.recall({ query: "API port", metadata, limit: 1 })).results;
    for (const wanted of [{ tier: 1 }, metadata, { tags: { y: null, x: [1] } }])
      expect(await recalled(wanted)).toMatchObject([{ text: "The API port is 8080.", outdated: true }]);
    expect(await recalled({ tier: 1, absent: null })).toEqual([]);

    const listing = { metadata: { tier: 1 }, kinds: ["episode" as const], limit: 1 };
    const first = await memory.memoryList(listing);
    expect(first.memories).toMatchObject([{ text: expect.stringContaining("A note") }]);
    expect(await memory.memoryList({ ...listing, cursor: first.next_cursor })).toMatchObject({
      memories: [{ metadata }],
      next_cursor: null,
    });
  });

  test("keeps any string and any safe integer as it is, and takes an empty list", async () => {
    const { store } = await openContext({ db: await newDatabase() });
    const ids = ["a\0b", "a\x01b", "a\x01\x01b", "a\x01\x02b", "ab"];
    await store.derivations.add(ids.map((id) => ({ derived_id: id, source_id: id })));
    for (const id of ids)
      expect(await store.derivations.sourcesOf([id])).toEqual([{ derived_id: id, source_id: id }]);
    expect(await store.audit.after(Number.MAX_SAFE_INTEGER, 1)).toEqual([]);
    expect(await store.memories.list({ kinds: [] })).toEqual([]);
  });

  test("undoes a rehearsal and a failed transaction, and keeps the rest", async () => {
    const { store } = await openContext({ db: await newDatabase() });
    await store.transaction(async (outer) => {
      await outer.state.set("kept", 1);
      await outer.rehearse((inner) => inner.state.set("rehearsed", 1));
    });
    const failing = store.transaction(({ state }) =>
      state.set("failed", 1).then(() => Promise.reject(new Error("halfway"))),
    );
    await expect(failing).rejects.toThrow("halfway");
    const values = await Promise.all(["kept", "rehearsed", "failed"].map((name) => store.state.get(name)));
    expect(values).toEqual([1, undefined, undefined]);
  });

  test("lets several connections create it and write at once, each write once and in one audit chain", async () => {
    const db = await newDatabase();
    const memories = await Promise.all([1, 2, 3, 4].map(() => openMemory({ db })));
    await Promise.all(
      memories.map(async (memory, n) => {
        await memory.retain({ project: "shop", text: "The API port is 8080.", idempotency_key: "once" });
        await memory.lessonPropose({
          project: "shop",
          kind: "rule",
          title: `Rule ${n}`,
          body: `Check part ${n}.`,
        });
      }),
    );
    const [memory] = memories;
    expect((await memory.memoryList({ project: "shop", kinds: ["episode"] })).memories).toHaveLength(1);
    expect((await memory.projectList()).projects).toHaveLength(1);
    expect(await memory.auditLog()).toMatchObject({ intact: true, events: { length: 8 } });
  });
});
