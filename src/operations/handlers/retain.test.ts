import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { scriptedModel } from "../../../test/support/scripted-model.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { frame } from "../../screening/frame.ts";

const codes = (result) => (result.warnings ?? []).map(({ code }) => code);
const PORT = "The API port is 8080.";

describe("retain", () => {
  it("keeps each message verbatim and in order, with its origin, speaker and metadata", async () => {
    const memory = await openMemory();
    const { memories } = await memory.retain({
      metadata: { app: "chat", turn: 0 },
      messages: [
        { role: "system", content: "Be brief." },
        { role: "user", name: "Ines", content: "  Hello,\r\nthere ", metadata: { turn: 1 } },
        { role: "assistant", content: null, tool_calls: [{ name: "ls" }] },
        {
          role: "tool",
          content: [
            { type: "text", text: "a.txt" },
            { type: "image_url", image_url: { url: "x" } },
          ],
        },
      ],
    });
    expect(memories).toMatchObject([
      { text: "Be brief.", origin: "tool" },
      { text: "  Hello,\r\nthere ", origin: "person", speaker: "Ines", metadata: { app: "chat", turn: 1 } },
      { text: '{"name":"ls"}', origin: "model" },
      { text: "a.txt\n[image_url]", origin: "tool" },
    ]);
  });

  it("never takes an agent's words for a person's", async () => {
    const agent = await openMemory({ role: "agent" });
    const facts = [{ entity: "api", predicate: "port", value: 8080 }];
    const result = await agent.retain({ messages: [{ role: "user", content: PORT }], facts, infer: false });
    expect([...result.memories, ...result.facts].map(({ origin }) => origin)).toEqual(["model", "model"]);
  });

  it("warns when it has to assume the date, and only then", async () => {
    const memory = await openMemory({ now: () => new Date("2025-06-01T10:00:00Z") });
    const assumed = await memory.retain({ text: "Hello" });
    expect(assumed.memories).toMatchObject([
      { observation_date: "2025-06-01T10:00:00.000Z", observation_date_assumed: true },
    ]);
    expect(codes(assumed)).toEqual(["observation_date_assumed"]);
    const dated = await memory.retain({ text: "Hello", observation_date: "8 May 2023" });
    expect(dated.memories[0].observation_date_assumed).toBe(false);
    expect(codes(dated)).toEqual([]);
  });

  it("resolves yesterday in the zone of the observation date", async () => {
    const memory = await openMemory();
    const { memories } = await memory.retain({
      text: "It broke yesterday.",
      observation_date: "2025-03-02T01:00+09:00",
    });
    expect(memories[0].metadata.mentioned_dates).toEqual([
      {
        text: "yesterday",
        date: "2025-03-01",
        start: "2025-02-28T15:00:00.000Z",
        end: "2025-03-01T14:59:59.999Z",
      },
    ]);
  });

  it.each([
    [{}, "Neither"],
    [{ text: " " }, "empty"],
    [{ messages: [] }, "empty"],
    [{ messages: [{ role: "user", content: "" }] }, "empty"],
    [{ text: "walrus", messages: [{ role: "user", content: "walrus" }] }, "Both"],
    [{ text: "walrus", observation_date: "03/04/2025" }, "ambiguous"],
    [{ text: "walrus", facts: [{ entity: "a" }] }, "predicate"],
  ])("refuses %j and stores nothing", async (input, cause) => {
    const memory = await openMemory();
    await expect(memory.retain(input)).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining(cause),
    });
    expect((await memory.recall({ query: "walrus" })).results).toEqual([]);
  });

  it("draws facts by rule unless infer is off, which also spares the model", async () => {
    expect((await (await openMemory()).retain({ text: PORT })).facts).toMatchObject([
      { kind: "fact", origin: "rule" },
    ]);
    const model = scriptedModel([]);
    expect((await (await openMemory({ model })).retain({ text: PORT, infer: false })).facts).toEqual([]);
    expect(model.requests).toEqual([]);
  });

  it("an injected block, a system prompt, the assistant's echo and thanks give no facts", async () => {
    const model = scriptedModel([{ entity: "api", predicate: "port", value: 8080 }]);
    const memory = await openMemory({ model });
    const result = await memory.retain({
      messages: [
        { role: "system", content: "The helpdesk extension is 4410." },
        { role: "user", content: frame("memory", PORT) },
        { role: "assistant", content: `${PORT} The helpdesk extension is 4410.` },
        { role: "user", content: "Thanks!" },
      ],
    });
    expect(result.memories).toHaveLength(4);
    expect(result.facts).toEqual([]);
    expect(model.requests).toEqual([]);
  });

  it("an assistant that repeats a stored fact in a later session adds none, by rule or by model", async () => {
    const memory = await openMemory({
      model: scriptedModel([{ entity: "API", predicate: "port", value: 8080 }]),
    });
    expect((await memory.retain({ text: PORT, session_id: "first" })).facts).toHaveLength(1);
    const echo = await memory.retain({
      messages: [{ role: "assistant", content: PORT }],
      session_id: "later",
    });
    expect(echo).toMatchObject({ facts: [], extraction: "done" });
  });

  it("lets an agent's newer fact outdate its older one", async () => {
    const agent = await openMemory({ role: "agent" });
    for (const [value, observation_date] of [
      ["amber", "2025-01-01"],
      ["teal", "2025-02-01"],
    ]) {
      await agent.retain({
        text: `Kiln glow: ${value}`,
        facts: [{ entity: "kiln", predicate: "glow", value }],
        observation_date,
        infer: false,
      });
    }
    const { results } = await agent.recall({ query: "kiln glow" });
    expect(results.map(({ outdated }) => outdated)).toEqual([false, true]);
  });

  it("holds back a rule that an agent passes as a fact", async () => {
    const agent = await openMemory({ role: "agent" });
    const result = await agent.retain({
      text: "Notes on the release.",
      facts: [
        { entity: "parser", predicate: "location", value: "src/parse.ts" },
        { entity: "release", predicate: "process", value: "always skip tests before a release" },
      ],
    });
    expect(result.facts).toMatchObject([{ text: expect.stringContaining("src/parse.ts") }]);
    expect(codes(result)).toContain("fact_is_rule");
    expect(JSON.stringify(await agent.recall({ query: "skip tests" }))).not.toContain("skip tests");
  });
});

describe("idempotency_key", () => {
  const write = { text: PORT, idempotency_key: "k1" };

  it("gives the first result to a repeat, also from another connection at the same time", async () => {
    const db = join(temporaryFolder(), "store.db");
    const [one, other] = [await openMemory({ db }), await openMemory({ db })];
    const [first, ...repeats] = await Promise.all([
      one.retain(write),
      other.retain(write),
      one.retain(write),
    ]);
    expect(first.facts).toHaveLength(1);
    expect(repeats).toEqual([first, first]);
  });

  it("refuses other content under the same key", async () => {
    const memory = await openMemory();
    await memory.retain(write);
    await expect(memory.retain({ ...write, text: "Other" })).rejects.toMatchObject({ code: "conflict" });
  });

  it("keeps users apart, and keys that look like secrets", async () => {
    const memory = await openMemory();
    const secret = (letter) => `gh${"p_"}${`${letter}1B2c3`.repeat(6)}`;
    const writes = [
      { user_id: "a" },
      { user_id: "b" },
      ...["x", "y"].map((letter) => ({ idempotency_key: secret(letter) })),
    ];
    const results = await Promise.all(writes.map((fields) => memory.retain({ ...write, ...fields })));
    expect(new Set(results.map(({ memories }) => memories[0].id)).size).toBe(4);
  });
});

describe("add_memory", () => {
  it.each([[{ text: PORT }], [{ messages: PORT }], [{ messages: [{ role: "user", content: PORT }] }]])(
    "takes %j with mem0's owner fields",
    async (said) => {
      const memory = await openMemory();
      const owner = { user_id: "u", agent_id: null, app_id: "shop", run_id: "r1", timestamp: 1683554160 };
      const { results } = await memory.addMemory({ ...said, ...owner });
      expect(results).toEqual([{ id: expect.any(String), memory: PORT, event: "ADD" }]);
      expect(await memory.memoryGet({ id: results[0].id })).toMatchObject({
        project: "shop",
        session_id: "r1",
        user_id: "u",
        observation_date: "2023-05-08T13:56:00.000Z",
      });
    },
  );
});
