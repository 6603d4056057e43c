import { describe, expect, test } from "vitest";
import { openMemory } from "../../test/support/open-memory.ts";

const times = (length, item) => Array.from({ length }, (_, index) => item(index));
const nameOf = (index) => `q${[...String(index)].map((digit) => "bcdfghjklm"[digit]).join("")}x`;
const user = (content) => ({ role: "user", content });
const PLAYBOOK = {
  title: "A title",
  symptom: "A symptom",
  steps: ["A step"],
  preconditions: { must: ["os = linux"], must_not: [], typical_env: {} },
};

describe("past a limit", () => {
  test.each([
    [
      "user_id goes past the limit of 1,024 characters, with 1,025.",
      "retain",
      { text: "A", user_id: "u".repeat(1025) },
    ],
    [
      "facts[0].value goes past the limit of 2,000 characters, with 2,001.",
      "retain",
      { text: "A", facts: [{ entity: "a", predicate: "b", value: "c".repeat(2001) }] },
    ],
    [
      "steps goes past the limit of 100 items, with 101.",
      "playbook_save",
      { ...PLAYBOOK, steps: times(101, nameOf) },
    ],
    [
      "preconditions.must[0] goes past the limit of 2,000 characters, with 2,001.",
      "playbook_save",
      { ...PLAYBOOK, preconditions: { ...PLAYBOOK.preconditions, must: ["x".repeat(2001)] } },
    ],
  ])("%s", async (message, operation, input) => {
    const memory = await openMemory({ project: "shop" });
    await expect(memory.call(operation, input)).rejects.toMatchObject({ code: "too_large", message });
  });

  test("more messages than one write can hold are refused", async () => {
    const memory = await openMemory();
    await expect(memory.retain({ messages: times(250_001, () => user("ok")) })).rejects.toMatchObject({
      code: "too_large",
      message: "messages goes past the limit of 250,000 items, with 250,001.",
    });
  });

  test("a call with other faults too is invalid_input, and a number is never too_large", async () => {
    const memory = await openMemory();
    const refusal = { code: "invalid_input" };
    await expect(memory.retain({ text: 1, user_id: "u".repeat(1025) })).rejects.toMatchObject(refusal);
    await expect(memory.memoryList({ limit: 1001 })).rejects.toMatchObject(refusal);
  });

  test.each([
    ["messages", { messages: times(300, () => user("ok")) }],
    ["facts", { text: times(300, (at) => `The ${nameOf(at)} port is 80.`).join(" ") }],
  ])("metadata that its copies on %s would blow up is refused, and nothing is stored", async (_, said) => {
    const memory = await openMemory();
    await expect(memory.retain({ ...said, metadata: { page: "x".repeat(1_000_000) } })).rejects.toMatchObject(
      {
        code: "too_large",
        message: expect.stringMatching(/^metadata goes past the limit of 256,000,000 .* with 300,0/),
      },
    );
    expect((await memory.memoryList()).memories).toEqual([]);
  });
});

describe("below the limits", () => {
  test.each([
    ["letters", "я".repeat(9_000_000)],
    ["version parts", "1.".repeat(5_000_000)],
    ["marks on one letter", `e${"\u0301\u0323".repeat(1_000_000)}`],
  ])("a text with an unbroken run of millions of %s is kept and found", async (_, run) => {
    const memory = await openMemory();
    const { memories } = await memory.retain({ text: `The zebra printed ${run}` });
    expect(memories[0].text.length).toBe(run.length + 18);
    expect((await memory.recall({ query: "zebra" })).results.map(({ id }) => id)).toEqual([memories[0].id]);
  });

  test("each of many given facts is tied to the one message of many that states it", async () => {
    const memory = await openMemory();
    const { facts } = await memory.retain({
      messages: times(300, (at) => ({ ...user(`Flag of ${nameOf(at)}: enabled`), metadata: { at } })),
      facts: times(300, (at) => ({ entity: nameOf(at), predicate: "flag", value: "enabled" })),
      infer: false,
    });
    expect(facts.map(({ metadata }) => metadata.at)).toEqual(times(300, Number));
  });

  test("the first of hundreds of open items is still closed by the evidence that names it", async () => {
    const memory = await openMemory();
    const requests = times(300, (at) => user(`Please add a cache to ${nameOf(at)}.`));
    await memory.retain({ session_id: "s", messages: [...requests, user(`${nameOf(0)} works now.`)] });
    const { summary } = await memory.sessionSummarize({ session_id: "s" });
    expect(summary.open_items.map(({ text }) => text)).toEqual(
      requests.slice(1).map(({ content }) => content),
    );
  });
});
