import { expect, test } from "vitest";
import { openContext, openMemory } from "../../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../../test/support/temporary-folder.ts";
import { frame } from "../../../screening/frame.ts";

async function stating(texts, more = {}) {
  const memory = await openMemory({ project: "shop", ...more });
  for (const [index, text] of texts.entries()) await memory.retain({ session_id: `s${index}`, text });
  return memory;
}

test("three wordings become one lesson and one hit, and the merge can be undone", async () => {
  const memory = await stating(["We use pnpm", "pnpm is our package manager", "Install with pnpm"]);
  const { created } = await memory.memoryConsolidate({});
  expect(created).toMatchObject([{ kind: "fact", title: "We use pnpm", evidence: ["s0", "s1", "s2"] }]);
  expect((await memory.memoryConsolidate({})).created).toEqual([]);
  const { results } = await memory.recall({ query: "pnpm" });
  expect(results).toHaveLength(1);
  expect(results[0].metadata.consolidated.sources).toHaveLength(3);

  const [{ id, status }] = created;
  await (status === "candidate" ? memory.lessonReject({ id }) : memory.lessonRollback({ id }));
  expect((await memory.memoryConsolidate({})).created).toEqual([]);
  expect((await memory.recall({ query: "pnpm" })).results).toHaveLength(3);
});

test("new evidence joins the lesson that exists", async () => {
  const memory = await stating(["The API port is 80", "api.port = 80", "The API listens on port 80"]);
  const [{ id }] = (await memory.memoryConsolidate({})).created;
  await memory.retain({ session_id: "s3", text: "Our API runs on port 80." });
  expect((await memory.memoryConsolidate({})).created).toEqual([]);
  expect((await memory.lessonGet({ id })).evidence).toHaveLength(4);
});

test("a sentence that the rules can't take apart recurs by its terms", async () => {
  const memory = await stating([
    "Flaky specs end up quarantined overnight",
    "Overnight, flaky specs end up quarantined.",
    "flaky specs end up quarantined overnight!",
  ]);
  expect((await memory.memoryConsolidate({})).created).toMatchObject([{ kind: "fact" }]);
  expect((await memory.recall({ query: "flaky specs" })).results).toHaveLength(1);
});

test.each([
  ["two sessions", ["We use pnpm", "We use pnpm. We use pnpm."]],
  [
    "a value that was replaced since",
    ["The port is 80", "The port is 80", "The port is 80", "The port is now 81"],
  ],
  [
    "an order",
    ["Run the whole test suite again", "Run the whole test suite again", "Run the whole test suite again"],
  ],
])("no lesson comes of %s", async (_, texts) => {
  expect((await (await stating(texts)).memoryConsolidate({})).created).toEqual([]);
});

test("injected text, system prompts and an assistant's echoes are no evidence", async () => {
  const fact = "Invoices are due in 30 days";
  const memory = await stating([fact]);
  for (let session = 0; session < 20; session++) {
    const messages = [
      { role: "system", content: "The API port is 8080." },
      { role: "user", content: session % 2 ? frame("memory", fact) : "hello" },
      { role: "assistant", content: `${fact}.` },
      { role: "user", content: "thanks" },
    ];
    expect((await memory.retain({ session_id: `echo${session}`, messages })).facts).toEqual([]);
  }
  expect((await memory.memoryConsolidate({})).created).toEqual([]);
  expect((await memory.factHistory({ entity: "invoices" })).history).toHaveLength(1);
});

test("episodes without facts are read, and a dry run leaves nothing written", async () => {
  const db = `${temporaryFolder()}/store.db`;
  const memory = await openMemory({ db });
  for (const session_id of ["a", "b", "c"])
    await memory.retain({ session_id, text: "We use pnpm", infer: false });
  const context = await openContext({ db });
  expect((await memory.memoryConsolidate({ dry_run: true })).created).toHaveLength(1);
  expect(await context.store.facts.list({})).toEqual([]);
  expect((await memory.memoryConsolidate({})).created).toHaveLength(1);
  expect(await context.store.facts.list({})).toHaveLength(3);
});

async function saidThrice(texts, fields = {}) {
  const memory = await openMemory({ project: "shop" });
  for (const session_id of ["a", "b", "c"])
    for (const text of texts) await memory.retain({ session_id, text, ...fields });
  return { memory, created: (await memory.memoryConsolidate({})).created };
}

test("what is stored under a user becomes no lesson, unless it names the project's tool", async () => {
  const personal = ["I live in Porto", "I use vim", "Maya's birthday is May 3", "We live in Porto"];
  const { memory, created } = await saidThrice([...personal, "We use pnpm"], { user_id: "ana" });
  expect(created.map(({ title }) => title)).toEqual(["We use pnpm"]);
  const advice = await memory.playbookRecall({ query: "live in Porto", user_id: "ben" });
  expect(JSON.stringify(advice)).not.toContain("Porto");
});

test.each([
  [
    "a dump of versions",
    "It crashes.\npython: 3.11.4\nOS: Linux\nLC_ALL: None\n\nnumpy: 1.26.0\nzarr: None\ndask: 2024.1",
  ],
  ["a log", "2025-03-01 10:00:02 The port is 8080\nINFO The database is Postgres\nOSError: The disk is full"],
  ["a template", "<!--\nThe default branch is main.\n-->\n<details>\nThe port is 80\n</details>"],
])("%s states no fact", async (_, text) => {
  expect((await saidThrice([text])).created).toEqual([]);
});

async function importedThrice(text, project) {
  const chat = (name) => [
    { role: "user", content: `Help with ${name}` },
    { role: "assistant", content: "Go on." },
    { role: "user", content: text },
  ];
  const folder = temporaryFolder(
    Object.fromEntries(["a", "b", "c"].map((name) => [`${name}.json`, JSON.stringify(chat(name))])),
  );
  const memory = await openMemory();
  await memory.transcriptImport({ paths: [folder], project });
  return (await memory.memoryConsolidate({})).created.map(({ title }) => title);
}

test("of a long imported message, only what its writers say of themselves recurs", async () => {
  const text = `${"Please look into this. ".repeat(20)}\nBrowser version: 131.2\nWe use pnpm.`;
  expect(await importedThrice(text, "shop")).toEqual(["We use pnpm."]);
});

test("who an unnamed speaker is, and what is said outside any project, becomes no lesson", async () => {
  const text = "My user ID is ana_41. I am a gold member. We use pnpm.";
  expect(await importedThrice(text, "shop")).toEqual(["We use pnpm."]);
  expect(await importedThrice(text, undefined)).toEqual([]);
});
