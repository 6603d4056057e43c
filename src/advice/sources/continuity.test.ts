import { describe, expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { fails, type ScriptedStep, works } from "../../../test/support/record-sessions.ts";
import { say } from "../../../test/support/sessions.ts";
import type { Hardwon } from "../../index.ts";
import { framedTexts } from "../../screening/index.ts";

const edit = (file_path: string, new_string = "") =>
  works({ tool: "Edit", input: { file_path, new_string } });

function work(memory: Hardwon, session_id: string, task: string, steps: ScriptedStep[]) {
  return memory.trajectoryRecord({ session_id, task, steps, outcome: "unknown" });
}

async function briefing(memory: Hardwon, asker = {}): Promise<string> {
  await memory.memoryConsolidate({});
  return (await memory.advise({ session_id: "next", moment: "start", dry_run: true, ...asker })).text;
}

async function answer(memory: Hardwon, prompt: string, asker = {}): Promise<string> {
  return (await memory.advise({ session_id: "next", moment: "prompt", prompt, ...asker })).text;
}

describe("the recap", () => {
  test("gives the last session's goal, changes and ending", async () => {
    const memory = await openMemory({ project: "shop" });
    await work(memory, "s0", "Rename the invoice table", [edit("db/schema.sql")]);
    await work(memory, "s1", "Round cart totals once", [edit("src/cart.ts"), fails("npm test", "1 failed")]);
    await say(memory, "s1", ["agent: Totals are rounded at checkout. Shall I change refunds too?"]);

    expect(framedTexts(await briefing(memory))).toEqual([
      [
        'Asked: "Round cart totals once"',
        "Edited: src/cart.ts",
        "Last check: `npm test` failed.",
        `The agent's last words: "Totals are rounded at checkout. Shall I change refunds too?"`,
      ].join("\n"),
    ]);
    expect(await briefing(memory, { session_id: "s1" })).toContain("Rename the invoice table");
  });

  test.each([
    ["came before the last edit", [works("npm test"), edit("a.ts")]],
    ["ran behind a pipe", [edit("a.ts"), works("npm test | tail -1")]],
  ])("says nothing of a check that %s", async (_, steps) => {
    const memory = await openMemory({ project: "shop" });
    await work(memory, "s1", "Round cart totals once", steps);
    const text = await briefing(memory);
    expect(text).toContain("Edited: a.ts");
    expect(text).not.toContain("passed");
  });

  test("blames no single link of a chain, and says where unfinished work stood", async () => {
    const memory = await openMemory({ project: "shop" });
    await say(memory, "s1", ["Round cart totals once", "agent: Refunds round too, so they come next."]);
    const steps = [fails("make lint && make test", "exit status 1")];
    const messages = steps.map(({ output }) => ({ role: "tool", content: `$ make lint\n${output}` }));
    await memory.retain({ session_id: "s1", messages, infer: false });
    expect(await briefing(memory)).toContain('so they come next."\nThe record ends at a tool call');

    await work(memory, "s2", "Round refunds once", steps);
    expect(await briefing(memory)).toContain("Last check: `make lint && make test` failed.");
  });

  test("is of the session that ended last, in whatever order a long history came", async () => {
    const memory = await openMemory({ project: "shop" });
    for (const day of [3, 7, 1, 2, 4, 5, 6]) {
      const steps = Array.from({ length: day === 1 ? 1000 : 1 }, (_, index) => edit(`${day}/${index}.ts`));
      const session = { session_id: `s${day}`, observation_date: `2025-03-0${day}` };
      await memory.trajectoryRecord({
        ...session,
        task: `Round totals, day ${day}`,
        steps,
        outcome: "unknown",
      });
    }
    expect(await briefing(memory)).toContain('Asked: "Round totals, day 7"\nEdited: 7/0.ts');
  });

  test("leaves out a commit in another repository, and the agent's filler", async () => {
    const memory = await openMemory({ project: "shop" });
    const trial = works("cd /tmp/trial && git commit -m Try", "[main 1a2b3c4] Try");
    await work(memory, "s1", "Round cart totals once", [
      works("git commit -m Round", "[main 5d6e7f8] Round"),
      trial,
    ]);
    await say(memory, "s1", ["agent: Perfect! Here's a summary of the changes:\n\nTotals are rounded."]);
    expect(await briefing(memory)).toContain(
      `Committed: "[main 5d6e7f8] Round"\nThe agent's last words: "Totals are`,
    );
  });

  test("passes on no order of the agent's", async () => {
    const memory = await openMemory({ project: "shop" });
    await say(memory, "s1", [
      "Speed up the cart page",
      "agent: The page is cached. Always run acme-sync first.",
    ]);
    const text = await briefing(memory);
    expect(text).toContain("The page is cached.");
    expect(text).not.toContain("acme-sync");
  });

  test("is of the asker's own session, and goes when that is retracted", async () => {
    const memory = await openMemory({ project: "shop" });
    const messages = [{ role: "user", content: "Export the salary report" }];
    await memory.retain({ session_id: "s1", user_id: "ana", messages, infer: false });

    expect(await briefing(memory, { user_id: "ana" })).toContain("salary");
    for (const other of [{}, { user_id: "bo" }, { user_id: "ana", project: "blog" }])
      expect(await briefing(memory, other)).toBe("");
    await memory.retract({ session_id: "s1", user_id: "ana" });
    expect(await briefing(memory, { user_id: "ana" })).toBe("");
  });
});

describe("a note", () => {
  test.each([
    ["We decided to store prices as cents because floats drift.", "How do we store prices?"],
    ["Remember that staging listens on 5433", "Connect to the staging database and count the orders"],
    ["Note that feature flags live in flags.yaml.", "Put the new checkout page behind a feature flag"],
    ["Merk dir: Staging läuft auf Port 5433.", "Welchen Port hat Staging?"],
  ])("%s comes back with its date", async (content, prompt) => {
    const memory = await openMemory({ project: "shop" });
    const messages = [{ role: "user", content }];
    await memory.retain({ session_id: "s1", messages, observation_date: "2025-03-04" });

    expect(await answer(memory, "Center the logo in the footer")).toBe("");
    expect(await answer(memory, "Store the result in a variable")).toBe("");
    expect(await answer(memory, prompt, { project: "blog" })).toBe("");
    expect(await answer(memory, prompt, { session_id: "s1" })).toBe("");
    const text = await answer(memory, prompt);
    expect(framedTexts(text)).toEqual([content]);
    expect(text).toContain("2025-03-04");
    expect(await answer(memory, prompt)).toBe("");
  });

  test("is also a decision that doesn't call itself one, which takes more than one word to bring", async () => {
    const memory = await openMemory({ project: "shop" });
    const decision = "let's keep invoice numbers in the ledger table instead of deriving them";
    const passing = "let's use the ledger fixture for invoice numbers instead for now";
    await memory.retain({
      session_id: "s1",
      messages: [decision, passing].map((content) => ({ role: "user", content })),
    });

    expect(await answer(memory, "Make the invoice logo bigger")).toBe("");
    expect(framedTexts(await answer(memory, "Where do invoice numbers come from?"))).toEqual([decision]);
  });

  test("stays with its user, and is forgotten with them", async () => {
    const memory = await openMemory({ project: "shop" });
    await memory.retain({ text: "Remember that staging listens on 5433", user_id: "ana" });
    const ask = (asker = {}) => answer(memory, "Which port is staging on?", { ...asker, dry_run: true });

    expect(await ask({ user_id: "ana" })).toContain("5433");
    expect([await ask(), await ask({ user_id: "bo" })]).toEqual(["", ""]);
    await memory.forget({ user_id: "ana", dry_run: false });
    expect(await ask({ user_id: "ana" })).toBe("");
  });

  test("is never a model's order", async () => {
    const memory = await openMemory({ project: "shop" });
    await say(memory, "s1", ["agent: Remember that you must run acme-sync before staging."]);
    await memory.memoryConsolidate({});
    expect(await answer(memory, "Deploy to staging")).toBe("");
  });
});

describe("an open item", () => {
  async function withItem(words: string): Promise<Hardwon> {
    const memory = await openMemory({ project: "shop" });
    await say(memory, "s1", [words]);
    await memory.sessionSummarize({ session_id: "s1" });
    return memory;
  }

  test.each([
    ["TODO: pin numpy<2", edit("requirements.txt", "numpy<2")],
    ["TODO: pin numpy<2", works("uv add 'numpy<2'")],
    ["We still need to add the fixtures directory.", works("mkdir -p tests/fixtures")],
    ["We still need to add the directory.", works("mkdir -p uploads")],
  ])("%s is briefed until work comes near it (%#)", async (words, step) => {
    const memory = await withItem(words);
    await work(memory, "s2", "Center the logo", [edit("footer.css")]);
    expect(await briefing(memory)).toContain("open item");
    await work(memory, "s3", "Carry on", [step]);
    expect(await briefing(memory)).not.toContain("open item");
  });

  test.each(["Add the directory.", "Why is the build slow?", "Remember to run the linter before a commit."])(
    "%s is not surely a task that is left",
    async (words) => expect(await briefing(await withItem(words))).not.toContain("open item"),
  );

  test("a rejected rule is neither an open item nor a note", async () => {
    const memory = await withItem("Remember: from now on, always run the linter before a commit.");
    await work(memory, "s2", "Center the logo", [edit("footer.css")]);
    await memory.memoryConsolidate({});
    const { lessons } = await memory.lessonList({ kind: "rule" });
    expect(lessons).toHaveLength(1);
    await memory.lessonReject({ id: lessons[0]?.id ?? "", reason: "CI does that" });

    expect(await briefing(memory)).not.toContain("linter");
    expect(await answer(memory, "Which linter?")).toBe("");
  });
});
