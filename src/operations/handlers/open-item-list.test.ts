import { describe, expect, it } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { say, texts } from "../../../test/support/sessions.ts";
import type { Hardwon } from "../../index.ts";

const shell = (command: string, output = "", ok = true) => ({
  tool: "shell",
  input: { command },
  output,
  ok,
});
const edit = (file_path: string, new_string = "") => ({
  tool: "Edit",
  input: { file_path, new_string },
  ok: true,
});
const plan = (...entries: [string, string][]) => ({
  tool: "TodoWrite",
  input: { todos: entries.map(([content, status]) => ({ content, status })) },
  ok: true,
});
type Step = ReturnType<typeof shell | typeof edit | typeof plan>;

function work(memory: Hardwon, task: string, steps: Step[], more = {}) {
  return memory.trajectoryRecord({ session_id: "s1", task, steps, outcome: "unknown", ...more });
}

async function left(memory: Hardwon) {
  return texts((await memory.sessionSummarize({ session_id: "s1" })).summary.open_items);
}

describe("what a conversation leaves open", () => {
  it.each([
    [
      ["Please add a retry to the uploader.", "agent: Done! I added a retry to the uploader."],
      ["Please add a retry to the uploader."],
    ],
    [["Add tests for the parser.", "agent: Done, I added the tests."], ["Add tests for the parser."]],
    [["agent: All tests pass now. Let me check the logs."], []],
    [
      ["Fix the login bug and update the changelog.", "The login bug is fixed, thanks."],
      ["update the changelog."],
    ],
    [["Fix the login bug.", "The login bug is not fixed."], ["Fix the login bug."]],
    [["Fix the login bug.", "The signup bug is fixed."], ["Fix the login bug."]],
    [["Fix the login bug.", "That works now."], []],
    [["Can you book the dentist?", "Never mind the dentist."], []],
    [["Remind me to call the plumber.", "I called the plumber this morning."], []],
    [["Explain how the cache expires.", "agent: Entries expire after an hour."], []],
    [["The cart page crashes. Please fix it."], ["The cart page crashes."]],
    [
      ["We also need a test for refunds. The docs need updating."],
      ["We also need a test for refunds.", "The docs need updating."],
    ],
    [["Which region is the queue in?"], ["Which region is the queue in?"]],
    [
      ["TODO: rotate the signing key", "Don't forget to email Sam."],
      ["TODO: rotate the signing key", "Don't forget to email Sam."],
    ],
    [
      ["agent: Next steps:\n- Backfill the totals\n- Drop the old column"],
      ["Backfill the totals", "Drop the old column"],
    ],
    [
      ["We need to migrate the orders table before Friday."],
      ["We need to migrate the orders table before Friday."],
    ],
    [["Build times are slow. Test coverage is 80%. Order 55 arrived."], []],
  ])("%j", async (lines, open) => {
    const memory = await openMemory();
    await say(memory, "s1", lines);
    expect(await left(memory)).toEqual(open);
  });
});

describe("what work leaves open", () => {
  const failing = shell("pytest tests/test_cart.py", "FAILED tests/test_cart.py::test_total", false);
  const brokenBuild = shell("node build.js", "Error: no profile", false);
  const stillFails = "`pytest tests/test_cart.py` still fails: FAILED tests/test_cart.py::test_total";

  it.each([
    ["Update the README.", [edit("README.md")], []],
    ["Update the README.", [edit("src/a.ts"), shell("npm test", "3 passed")], ["Update the README."]],
    ["Fix the rounding of totals.", [edit("src/money.ts"), shell("npm test", "3 passed")], []],
    ["Fix the rounding of totals.", [shell("npm test", "3 passed")], ["Fix the rounding of totals."]],
    ["Fix the failing cart test.", [failing, edit("cart.py")], ["Fix the failing cart test.", stillFails]],
    ["Fix the failing cart test.", [failing, edit("cart.py"), shell("pytest", "9 passed")], []],
    [
      "Update cart.py.",
      [edit("cart.py"), failing, shell("pytest tests/test_user.py", "2 passed")],
      [stillFails],
    ],
    ["Update cart.py.", [edit("cart.py"), failing, shell("npm run build")], [stillFails]],
    [
      "Run the tests.",
      [shell("npm test | tail", "2 failed")],
      ["Run the tests.", "`npm test` still fails: 2 failed"],
    ],
    ["Build the firmware", [brokenBuild, shell("node build.js --profile dev")], []],
    ["Make a fresh image", [brokenBuild, shell("node build.js --profile dev")], []],
    ["Add a cart.", [brokenBuild, shell("node build.js --profile dev")], ["Add a cart."]],
    ["Build a rate limiter.", [shell("npm run build")], ["Build a rate limiter."]],
    ["Build it", [shell("npm run build")], []],
    ["Update cart.py.", [edit("cart.py"), failing, shell("pytest --maxfail 1 tests/test_cart.py")], []],
    [
      "Update cart.py.",
      [edit("cart.py"), failing, shell("pytest --verbose tests/test_user.py")],
      [stillFails],
    ],
    ["Install the dependencies", [shell("pnpm install")], []],
    ["Install lodash", [shell("pnpm install")], ["Install lodash"]],
    ["Run the migrations", [shell("npx prisma migrate deploy")], []],
    ["Start the dev server", [shell("npm run dev")], []],
    ["Deploy to staging.", [shell("./deploy.sh staging")], []],
    ["Deploy to staging.", [shell("./deploy.sh production")], ["Deploy to staging."]],
    [
      "Update a.ts.",
      [
        plan(["Edit", "pending"], ["Ship", "pending"]),
        edit("a.ts"),
        plan(["Edit", "completed"], ["Ship", "pending"]),
      ],
      ["Ship"],
    ],
    ["Update a.ts.", [plan(["Edit", "pending"]), plan(["Edit", "completed"])], ["Update a.ts.", "Edit"]],
  ])("%s (%#)", async (task, steps, open) => {
    const memory = await openMemory();
    await work(memory, task, steps);
    expect(await left(memory)).toEqual(open);
  });

  it("follows a verdict, also one that comes late", async () => {
    const memory = await openMemory();
    await work(memory, "Update the README.", [edit("README.md")], { outcome: "reverted" });
    expect(await left(memory)).toEqual(["Update the README."]);
    await work(memory, "Update the README.", [edit("README.md")], { outcome: "succeeded" });
    expect(await left(memory)).toEqual([]);
  });

  it("follows tickets through a tracker's tool or its command", async () => {
    const memory = await openMemory();
    const claim = {
      tool: "issue_claim",
      input: { number: 7 },
      output: '{"title": "Speed up search"}',
      ok: true,
    };
    const steps = [edit("a.ts"), claim, shell("track issue claim 8"), shell("track issue close 8")];
    await memory.trajectoryRecord({ session_id: "s1", task: "Update a.ts.", steps, outcome: "unknown" });
    expect(await left(memory)).toEqual(["Taken on, not finished: #7 Speed up search"]);
  });

  it("takes a ticket's title from a command's result, and no ticket that was refused", async () => {
    const memory = await openMemory();
    await work(memory, "Fix issue 12", [
      shell("gh issue view 12", "title:\tTotals are off by a cent\nstate:\tOPEN"),
      shell("track issue claim 8", "Could not claim #8"),
      shell("track issue claim 9", "Claimed #9: Speed up search"),
    ]);
    const { summary } = await memory.sessionSummarize({ session_id: "s1" });
    expect(texts(summary.goal)).toEqual([
      "Fix issue 12",
      "#12 Totals are off by a cent",
      "#9 Speed up search",
    ]);
  });

  it("takes the goal from a reported fault when nothing is asked for", async () => {
    const memory = await openMemory();
    await say(memory, "s1", ["The login page is broken on Safari.", "agent: The cause was a polyfill."]);
    const { summary } = await memory.sessionSummarize({ session_id: "s1" });
    expect(texts(summary.goal)).toEqual(["The login page is broken on Safari."]);
  });
});

describe("an open item", () => {
  async function withItem(project?: string) {
    const memory = await openMemory({ project });
    await say(memory, "s1", ["Please add a retry to the uploader."]);
    const { summary } = await memory.sessionSummarize({ session_id: "s1" });
    return { memory, id: summary.open_items[0]?.id ?? "" };
  }

  it("is recalled and listed until it is closed by hand, and then stays closed", async () => {
    const { memory, id } = await withItem();
    const recalled = async () =>
      (await memory.recall({ query: "uploader retry", kinds: ["open_item"] })).results;
    expect(await recalled()).toMatchObject([{ id }]);
    expect((await memory.openItemList({})).items).toMatchObject([{ id, status: "open", session_id: "s1" }]);

    const closed = await memory.openItemClose({ id, reason: "Not needed" });
    expect(closed).toMatchObject({ id, status: "closed", closed_by: "hand" });
    expect(await memory.openItemClose({ id })).toEqual(closed);
    const rebuilt = await memory.sessionSummarize({ session_id: "s1", rebuild: true });
    expect([rebuilt.summary.open_items, (await memory.openItemList({})).items, await recalled()]).toEqual([
      [],
      [],
      [],
    ]);
    await expect(memory.openItemClose({ id: "mem_none" })).rejects.toMatchObject({ code: "not_found" });
  });

  it("is closed by a later session of its project, but not by another project, unrelated work or an agent's word", async () => {
    const { memory, id } = await withItem("shop");
    const fix = [edit("src/uploader.ts", "retry(3)")];
    await work(memory, "Carry on.", fix, { session_id: "s2", project: "blog" });
    await work(memory, "Tidy up.", [edit("src/cart.ts"), shell("npm test", "3 passed")], {
      session_id: "s3",
    });
    await say(memory, "s4", ["agent: The uploader retry is done."]);
    expect((await memory.openItemList({})).items).toMatchObject([{ id }]);

    await work(memory, "Carry on.", fix, { session_id: "s5" });
    expect((await memory.openItemList({ status: "all" })).items).toMatchObject([
      { id, closed_by: "evidence" },
    ]);
  });

  it("opens again when its evidence is retracted", async () => {
    const { memory, id } = await withItem();
    await say(memory, "s2", ["The uploader retry is done."]);
    expect((await memory.openItemList({})).items).toEqual([]);
    await memory.retract({ session_id: "s2" });
    expect((await memory.openItemList({})).items).toMatchObject([{ id }]);
  });
});

describe("a summary that lost a source", () => {
  async function summarised() {
    const memory = await openMemory();
    const { memories } = await say(memory, "s1", [
      "Reports must use the read replica. Please resize the replica.",
      "Never use floats.",
    ]);
    await memory.sessionSummarize({ session_id: "s1" });
    return { memory, id: memories[0]?.id ?? "" };
  }

  it("is marked, hides what quoted it, and is rebuilt from what is left", async () => {
    const { memory, id } = await summarised();
    await memory.retract({ id });

    const marked = await memory.summaryGet({ session_id: "s1" });
    expect(marked).toMatchObject({ needs_rebuild: true, warnings: [{ code: "summary_needs_rebuild" }] });
    expect(JSON.stringify(marked)).not.toContain("replica");
    expect((await memory.recall({ query: "replica" })).results).toEqual([]);
    const rebuilt = await memory.sessionSummarize({ session_id: "s1" });
    expect(rebuilt).toMatchObject({
      version: 2,
      needs_rebuild: false,
      warnings: [{ code: "summary_rebuilt" }],
    });
    expect(texts(Object.values(rebuilt.summary).flat())).toEqual(["Never use floats."]);
  });

  it("is erased with it", async () => {
    const { memory, id } = await summarised();
    await memory.forget({ id, dry_run: false });
    expect(JSON.stringify(await memory.memoryList({}))).not.toContain("replica");
    const { summary } = await memory.sessionSummarize({ session_id: "s1" });
    expect(texts(Object.values(summary).flat())).toEqual(["Never use floats."]);
  });
});
