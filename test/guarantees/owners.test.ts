import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { backUp, restoreBackup } from "../../src/adapters/db/sqlite/backups.ts";
import { copyBeside } from "../../src/adapters/db/sqlite/open-file.ts";
import { connect } from "../../src/client.ts";
import type { Hardwon } from "../../src/index.ts";
import { doubtStored } from "../../src/learn/recheck-stored.ts";
import { spoolFor } from "../../src/sdk/remote/outbox.ts";
import { approvedRule, workplace } from "../hooks/agent-session.ts";
import { claudeLines, jsonLines } from "../support/claude-lines.ts";
import { connectMcp } from "../support/connect-mcp.ts";
import { ON_DOM, XPATH } from "../support/lessons.ts";
import { EACH_DATABASE, newSqlite } from "../support/new-store.ts";
import { openContext, openMemory } from "../support/open-memory.ts";
import { fails, works } from "../support/record-sessions.ts";
import { startTeam } from "../support/start-team.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";
import { tracesIn } from "./bytes.ts";

const project = "shop";
const QUESTION = { query: "where do I live" };
const citiesIn = (value: unknown) => [...new Set(JSON.stringify(value).match(/Austin|Lisbon|Ghent/g))].sort();

async function withHomes(memory: Pick<Hardwon, "retain">): Promise<void> {
  await memory.retain({ project, user_id: "ada", text: "I live in Austin." });
  await memory.retain({ project, user_id: "bo", text: "I live in Lisbon." });
  await memory.retain({ project, text: "Our servers live in Ghent." });
}

async function fixesPython(memory: Hardwon, user_id: string, session_id: string): Promise<void> {
  const steps = [fails("python -m pytest", "bash: python: command not found"), works("python3 -m pytest")];
  await memory.trajectoryRecord({
    project,
    user_id,
    session_id,
    task: "Test it",
    steps,
    outcome: "succeeded",
  });
  await memory.memoryConsolidate({ project });
}

describe.each(EACH_DATABASE)("on %s, what was learned under a user", (_name, newStore) => {
  test("is told to that user alone, and is erased with them", async () => {
    const memory = await openMemory({ db: await newStore() });
    for (const session_id of ["a1", "a2"]) await fixesPython(memory, "ada", session_id);
    const told = async (user_id?: string) =>
      (await memory.briefing({ project, user_id })).text.includes("python3");

    expect([await told("ada"), await told("bo"), await told()]).toEqual([true, false, false]);
    expect((await memory.forget({ user_id: "ada", dry_run: false })).records).toMatchObject({
      runs: 2,
      lessons: 1,
    });
  });

  test("becomes everyone's once several users show it, and each sees only their own evidence", async () => {
    const db = await newStore();
    const memory = await openMemory({ db });
    for (const user of ["ada", "bo"]) await fixesPython(memory, user, `of-${user}`);
    const { applicable } = await memory.playbookRecall({
      project,
      user_id: "ada",
      query: "bash: python: command not found",
    });

    expect(applicable).toMatchObject([{ user_id: null, evidence: ["of-ada"] }]);
    expect((await memory.briefing({ project, user_id: "cy" })).text).toContain("python3");
  });

  test("includes the facts that their application made up, and their note in a session that they share", async () => {
    const db = await newStore();
    const memory = await openMemory({ db });
    const { store } = await openContext({ db });
    const { id } = await memory.playbookSave({ project, ...XPATH });
    await memory.lessonApprove({ id });
    const environment = { renderer: "dom", plan: "platinum" };
    await memory.trajectoryRecord({
      project,
      user_id: "ada",
      session_id: "1",
      task: "Pay",
      environment,
      steps: [works("ls")],
      outcome: "unknown",
    });
    await memory.playbookRecall({ project, ...ON_DOM, user_id: "bo", session_id: "1" });
    await memory.playbookSave({ id, user_id: "ada", session_id: "1", outcome: "succeeded", note: "Austin" });

    expect((await memory.environmentDetect({ project })).environment).toEqual({ project, renderer: "dom" });
    const notes = async (viewer?: string) =>
      citiesIn(await store.seenBy(viewer).exposures.list({ lesson_id: id }));
    expect([await notes("ada"), await notes("bo")]).toEqual([["Austin"], []]);
    await memory.forget({ user_id: "ada", dry_run: false });
    expect(await notes()).toEqual([]);
  });
});

test("a lesson of an older store is doubted if it tells everyone what one user supplied", async () => {
  const db = await newSqlite();
  const memory = await openMemory({ db });
  for (const session_id of ["a1", "a2"]) await fixesPython(memory, "ada", session_id);
  const { memories } = await memory.retain({ project, user_id: "bo", session_id: "b1", text: "It failed." });
  const context = await openContext({ db });
  const [hers] = await context.store.lessons.list({});
  const sources = [...hers.sources, { session_id: "b1", memory_id: memories[0].id }];

  expect(await doubtStored(context, hers)).toBeUndefined();
  expect(await doubtStored(context, { ...hers, user_id: null, sources })).toContain("only one of its users");
});

test("a user's later calls still assume the facts that their last run gave", async () => {
  const memory = await openMemory({ project });
  const preconditions = { must: ["plan = platinum"], must_not: [], typical_env: { plan: "platinum" } };
  await memory.lessonApprove({ id: (await memory.playbookSave({ ...XPATH, preconditions })).id });
  const run = { session_id: "1", task: "Pay", steps: [works("ls")], outcome: "unknown" as const };
  await memory.trajectoryRecord({ ...run, user_id: "ada", environment: { plan: "platinum" } });
  const offered = async (user_id: string) =>
    (await memory.playbookRecall({ query: ON_DOM.query, user_id })).applicable.length;

  expect([await offered("ada"), await offered("bo")]).toEqual([1, 0]);
});

describe("a model reaches its own user's records and those of no user", () => {
  test("through a session's tools", async () => {
    const memory = await openMemory({ project });
    await withHomes(memory);
    const recalled = async (user_id?: string) => {
      const recall = memory
        .session({ user_id })
        .tools()
        .find(({ name }) => name === "recall");
      return citiesIn(await recall?.execute(QUESTION));
    };
    expect([await recalled("ada"), await recalled()]).toEqual([["Austin", "Ghent"], ["Ghent"]]);
  });

  test.each([
    [[], ["Ghent"]],
    [
      ["--user", "ada"],
      ["Austin", "Ghent"],
    ],
  ])("over `hardwon mcp %j`, where it can't name another", async (flags, cities) => {
    const db = await newSqlite();
    await withHomes(await openMemory({ db }));
    const client = await connectMcp(["--db", db, "--project", project, ...flags]);

    expect(citiesIn(await client.callTool({ name: "recall", arguments: QUESTION }))).toEqual(cities);
    const refused = await client.callTool({ name: "recall", arguments: { ...QUESTION, user_id: "bo" } });
    expect([refused.isError, citiesIn(refused)]).toEqual([true, []]);
  });

  test("with a bound token, whatever its role, its headers or its input say", async () => {
    const { url, member } = await startTeam();
    await withHomes((await member()).memory);
    const { token, memory } = await member({ user_id: "ada" });
    const forbidden = { code: "forbidden" };

    expect(citiesIn(await memory.recall({ project, ...QUESTION }))).toEqual(["Austin", "Ghent"]);
    await expect(memory.recall({ ...QUESTION, user_id: "bo" })).rejects.toMatchObject(forbidden);
    await expect(connect({ url, token, user_id: "bo" }).recall(QUESTION)).rejects.toMatchObject(forbidden);
    await expect(memory.policySet({ policy: "solo", reason: "Mine" })).rejects.toMatchObject(forbidden);
    await memory.forget({ project, dry_run: false });
    expect(citiesIn(await (await member()).memory.memoryList({ project }))).toEqual(["Ghent", "Lisbon"]);
  });
});

describe("forget reaches", () => {
  test("the request that a hook made with an erased prompt or call", async () => {
    const place = workplace();
    const memory = await place.open();
    await approvedRule(memory, "Never run `make deploy`.");
    const session = place.session("claude-code");
    await session.prompt("Run make deploy for zanzibar");
    await session.run("make deploy TO=quixotic", {
      code: 2,
      output: "make: *** No rule to make target 'deploy'",
    });
    await place.cli("flush");

    for (const word of ["zanzibar", "quixotic"]) {
      const { results } = await memory.recall({ query: word });
      expect(results).not.toEqual([]);
      for (const { id } of results)
        expect(await place.cli("forget", id, "--no-dry-run", "--yes")).toMatchObject({ code: 0 });
      expect(tracesIn(place.home, [word])).toEqual([]);
    }
  });

  test.each(["user_id", "project", "id"])(
    "by %s what only the store that a restore replaced holds",
    async (field) => {
      const db = await newSqlite();
      const backup = copyBeside(db, "backup", new Date());
      const before = await openMemory({ db });
      await backUp(db, backup);
      const { memories } = await before.retain({ project, user_id: "ada", text: "I live in Austin." });
      await before.close();
      await restoreBackup(backup, { store: db, aside: copyBeside(db, "replaced", new Date()) });

      const named = { user_id: "ada", project, id: memories[0]?.id }[field];
      const { warnings } = await (await openMemory({ db })).forget({ [field]: named, dry_run: false });
      expect(tracesIn(dirname(db), ["austin"])).toEqual([]);
      expect(warnings).toContainEqual({ code: "copy_remains", message: expect.stringContaining(backup) });
    },
  );

  test("or names a replaced store that it can't open", async () => {
    const db = await newSqlite();
    const copy = copyBeside(db, "replaced", new Date());
    writeFileSync(copy, "I live in Austin.\n".repeat(500));
    const { warnings } = await (await openMemory({ db })).forget({ user_id: "ada", dry_run: false });
    expect(warnings).toEqual([{ code: "copy_remains", message: expect.stringContaining(copy) }]);
  });

  test("the user's writes that wait for a server, and nobody else's", async () => {
    const { url, member } = await startTeam();
    const { token, memory } = await member();
    const spool = spoolFor({ url, token });
    spool.add({ operation: "retain", input: { user_id: "ada", text: "I live in Austin." } });
    spool.add({ operation: "retain", input: { user_id: "bo", text: "I live in Lisbon." } });
    await memory.forget({ user_id: "ada", dry_run: false });
    expect(tracesIn(spool.folder, ["austin", "lisbon"])).toEqual([expect.stringMatching(/^lisbon/)]);
  });
});

test("an import leaves out what is marked private", async () => {
  const db = await newSqlite();
  const file = join(temporaryFolder(), "session.jsonl");
  const { user, call, result } = claudeLines("s1");
  writeFileSync(
    file,
    jsonLines([
      user("Fix the cart. <private>I am\nin Austin</private> Then test it."),
      call("c1", "echo '<PRIVATE>Lisbon</PRIVATE>'"),
      result("c1", "<private>a <private>b</private> Ghent</private> done"),
      user("And ship it. <private>never closed: Austin"),
    ]),
  );
  const memory = await openMemory({ db });
  await memory.transcriptImport({ paths: [file] });

  expect(tracesIn(dirname(db), ["austin", "lisbon", "ghent"])).toEqual([]);
  expect((await memory.recall({ query: "cart" })).results[0]?.text).toBe(
    "Fix the cart. [private] Then test it.",
  );
});

test("a capture outside a token's projects is set aside, and those behind it go through", async () => {
  const place = workplace();
  const { url, member } = await startTeam();
  const { token, memory } = await member({ role: "agent", projects: [project] });
  Object.assign(place.env, { HARDWON_URL: url, HARDWON_TOKEN: token });
  // The spool lies in the home of the process that asks for it.
  vi.stubEnv("HOME", place.home);
  vi.stubEnv("LOCALAPPDATA", place.home);
  onTestFinished(() => void vi.unstubAllEnvs());
  await place.session("claude-code").prompt("I live in Lisbon.");
  const spool = spoolFor({ url, token });
  spool.add({ operation: "retain", role: "agent", input: { project, text: "I live in Austin." } } as never);
  await place.cli("flush");

  expect([spool.count(), spool.countRefused()]).toEqual([0, 1]);
  expect(citiesIn(await memory.memoryList())).toEqual(["Austin"]);
});

test("the audit log is read and verified while another process writes", async () => {
  const db = await newSqlite();
  const memory = await openMemory({ db, project });
  await approvedRule(memory, "Lint first.");
  const writer = new Sqlite(db).exec("begin immediate");
  const { events } = await memory.auditLog().finally(() => writer.close());
  expect(events).not.toEqual([]);
});
