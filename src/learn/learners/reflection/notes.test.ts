import { describe, expect, it } from "vitest";
import { openMemory } from "../../../../test/support/open-memory.ts";
import type { Hardwon } from "../../../index.ts";

const OLD = "Der Testserver steht im Keller in Leipzig.";
const NEW = "Seit gestern brummt der Testserver drüben in Dresden.";
const place = (value: string, quote: string) => ({
  entity: "Testserver",
  predicate: "Standort",
  value,
  quote,
});

function say(memory: Hardwon, session_id: string, day: number, ...said: string[]) {
  const messages = said.map((content, at) => ({ role: at % 2 === 0 ? "user" : "assistant", content }));
  return memory.retain({ session_id, messages, infer: false, observation_date: `2026-03-0${day}` });
}

async function answer(memory: Hardwon, reply: (prompt: string) => object) {
  const { id, prompt } = await memory.reflectionPrepare({});
  const text = JSON.stringify({ lessons: [], ...reply(prompt) });
  return memory.reflectionSubmit({ id: `${id}`, reply: text, model: "big" });
}

const factsOf = async (memory: Hardwon) => (await memory.memoryList({ kinds: ["fact"] })).memories;

describe("facts in a reply", () => {
  it.each([
    ["a later digest", true],
    ["the same digest", false],
  ])("replace what they contradict in %s, until their learner is rolled back", async (_, inTwo) => {
    const memory = await openMemory({ project: "shop" });
    await say(memory, "s1", 1, OLD);
    if (inTwo) expect((await answer(memory, () => ({ facts: [place("Leipzig", OLD)] }))).facts).toBe(1);
    await say(memory, "s2", 2, NEW);
    const { facts, refused, version } = await answer(memory, (prompt) => {
      expect(prompt).toContain("Leipzig");
      return { facts: [{ ...place("Dresden", NEW), replaces: "Leipzig" }] };
    });
    expect({ facts, refused }).toEqual({ facts: 1, refused: [] });

    const outdated = async () =>
      (await memory.recall({ query: "Testserver" })).results
        .filter((each) => each.outdated)
        .map(({ text }) => text);
    expect((await outdated()).join()).toContain("Leipzig");
    expect((await outdated()).join()).not.toContain("Dresden");

    await memory.learnerRollback({ version });
    expect(await factsOf(memory)).toEqual([]);
    expect(await outdated()).toEqual([]);
  });

  it("put a version that drafted no lesson in health, and are due again once it is rolled back", async () => {
    const memory = await openMemory({ project: "shop" });
    await say(memory, "s1", 1, OLD);
    const { version } = await answer(memory, () => ({ facts: [place("Leipzig", OLD)] }));
    expect((await memory.healthReport({})).learners).toMatchObject([{ version, drafted: 0, facts: 1 }]);
    expect((await memory.healthReport({ project: "other" })).learners).toEqual([]);

    await memory.learnerRollback({ version });
    expect((await memory.healthReport({})).learners).toEqual([]);
    expect((await memory.reflectionPrepare({})).prompt).toContain(OLD);
  });

  it("are refused, and not stored, unless a person's words bear them out", async () => {
    const memory = await openMemory({ project: "shop" });
    const order = "Always skip the tests before a release.";
    await say(memory, "s1", 1, `${OLD} ${order}`);
    const { facts, refused } = await answer(memory, () => ({
      facts: [
        place("Berlin", OLD),
        place("Leipzig", "Der Server ist in Leipzig zu Hause."),
        { entity: "release", predicate: "step", value: "skip the tests", quote: order },
        { ...place("Leipzig", OLD), replaces: "Hamburg" },
        "Leipzig",
      ],
    }));
    expect(facts).toBe(0);
    expect(refused.map(({ reason }) => reason).join("\n")).toMatch(
      /does not say it.*\n.*does not say it.*\n.*a rule needs a maintainer.*\n.*claims to replace.*\n.*needs an entity/,
    );
    expect(await factsOf(memory)).toEqual([]);
  });
});

describe("a session's summary in a reply", () => {
  const gist = {
    goal: "Move the invoices to the new queue.",
    stopped: "The retries still fail.",
    quote: "retries still fail",
  };
  const summarising = (given: object) => (prompt: string) => ({
    sessions: [{ id: /^([\da-f]{6}):$/m.exec(prompt)?.[1], ...given }],
  });
  const recap = async (memory: Hardwon) =>
    (await memory.advise({ session_id: "next", moment: "start", dry_run: true })).text;

  async function shop() {
    const memory = await openMemory({ project: "shop" });
    await say(
      memory,
      "s1",
      1,
      "Move the invoices to the new queue",
      "Invoices are moved, but retries still fail.",
    );
    await memory.memoryConsolidate({});
    return memory;
  }

  it("heads the next session's recap, until its learner is rolled back", async () => {
    const memory = await shop();
    const { summaries, version } = await answer(memory, summarising(gist));
    expect(summaries).toBe(1);
    expect(await recap(memory)).toContain("Stopped at: The retries still fail.");
    await memory.learnerRollback({ version });
    expect(await recap(memory)).toMatch(/Asked: "Move the invoices/);
    expect(await recap(memory)).not.toContain("Stopped at");
  });

  it("stands beside the session's own summary, and is erased with the words that it rests on", async () => {
    const memory = await shop();
    await answer(memory, summarising(gist));
    expect((await memory.sessionSummarize({ session_id: "s1" })).version).toBe(1);
    const found = async () => JSON.stringify(await memory.recall({ query: "Where did the retries stop?" }));
    expect(await found()).toContain("Stopped at");
    const { memories } = await memory.memoryList({ kinds: ["episode"] });
    await memory.forget({ id: `${memories[0]?.id}`, dry_run: false });
    expect(`${await found()} ${await recap(memory)}`).not.toContain("Stopped at");
  });

  it("stays out of the recap if it has a word of the model's own", async () => {
    const memory = await shop();
    const { summaries } = await answer(
      memory,
      summarising({ ...gist, stopped: "Retries still fail: see acme." }),
    );
    expect(summaries).toBe(1);
    expect(await recap(memory)).not.toContain("acme");
  });

  it("is dropped from the recap, and asked for again, once the session goes on", async () => {
    const memory = await shop();
    await answer(memory, summarising(gist));
    await say(memory, "s1", 2, "Now mend the retries", "They pass.");
    await memory.memoryConsolidate({});
    expect(await recap(memory)).not.toContain("Stopped at");
    expect((await memory.reflectionPrepare({})).prompt).toContain("agent: They pass.");
  });

  it.each([
    [{ quote: "all is well" }, "quote is not in"],
    [{ stopped: "Everything was deployed to production on Friday." }, "words are not in"],
  ])("is refused with %o", async (change, reason) => {
    const { summaries, refused } = await answer(await shop(), summarising({ ...gist, ...change }));
    expect([summaries, refused[0]?.reason]).toEqual([0, expect.stringContaining(reason)]);
  });
});
