import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { termToken } from "../../src/adapters/db/search/keyword-index.ts";
import type { Hardwon } from "../../src/index.ts";
import { claudeLines, jsonLines } from "../support/claude-lines.ts";
import { modelServer } from "../support/model-server.ts";
import { openMemory } from "../support/open-memory.ts";
import { startTeam } from "../support/start-team.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";
import { XPATH_PLAYBOOK } from "../support/xpath-playbook.ts";
import { tracesIn } from "./bytes.ts";

const ALICE = { project: "orchard", user_id: "alice-7731", session_id: "sitting-4409" };
const BOB = { project: "orchard", user_id: "bob", session_id: "bobs-session" };
const MARKER = "zebrafishing";
const STEM = "zebrafish";
const observation_date = "2025-03-04";

const embedder = { name: "lengths", embed: async (texts: string[]) => texts.map((text) => [1, text.length]) };
const shell = (command: string, output: string, ok: boolean) => ({
  tool: "shell",
  input: { command },
  output,
  ok,
});
const recovery = (module: string) => [
  shell("python report.py", `ModuleNotFoundError: No module named '${module}'`, false),
  shell(`pip install ${module}`, `Successfully installed ${module}-1.0`, true),
  shell("python report.py", "done", true),
];

async function onDisk() {
  const folder = temporaryFolder();
  const db = join(folder, "store.db");
  return { folder, db, memory: await openMemory({ db, embedder }) };
}

async function released(memory: Hardwon, project: string) {
  const { id, status } = await memory.playbookSave({ ...XPATH_PLAYBOOK, project });
  if (status === "candidate") await memory.lessonApprove({ id: id as string });
  return id as string;
}

/** Puts `word` through every operation that writes. */
async function writeEverywhere(memory: Hardwon, owner: typeof ALICE, word: string) {
  const { project, user_id, session_id } = owner;
  const environment = { renderer: "dom", [`dep.${word}`]: "1.0.0" };
  const said = { ...owner, observation_date };
  await memory.retain({
    ...said,
    text: `My hobby is ${word}.`,
    metadata: { word },
    source: word,
    idempotency_key: word,
  });
  await memory.retain({ ...owner, text: "My hobby is chess.", observation_date: "2025-04-01" });
  await memory.retain({
    ...said,
    messages: [
      { role: "user", name: word, content: `We must keep ${word} private. TODO: renew the ${word} licence.` },
    ],
    facts: [{ entity: word, predicate: "costs", value: `ten ${word} coins`, qualifier: word }],
  });
  await memory.addMemory({ text: `I enjoy ${word}`, user_id, run_id: session_id, app_id: project });
  await memory.conflictResolve({ project, user_id, dry_run: false });
  await memory.codeChangeRecord({
    ...said,
    files: [`src/${word}.ts`],
    symbols: [word],
    intent: `Support ${word}`,
  });
  await memory.trajectoryRecord({
    ...said,
    environment,
    task: `Report on ${word}`,
    task_class: word,
    approach: word,
    steps: recovery(word),
    outcome: "succeeded",
  });
  const again = {
    ...said,
    session_id: `${session_id}-again`,
    task: "Report again",
    outcome: "succeeded" as const,
  };
  await memory.trajectoryRecord({ ...again, steps: recovery(word) });
  const lines = claudeLines(session_id);
  const transcript = [
    lines.user(`Look into ${word}`),
    lines.call("a", `cat ${word}`),
    lines.result("a", word),
  ];
  const files = temporaryFolder({ [`${word}.jsonl`]: jsonLines(transcript) });
  await memory.transcriptImport({ paths: [files], project, user_id });
  const { created } = await memory.memoryConsolidate({ project });
  expect(JSON.stringify(created)).toContain(word);

  const { summary } = await memory.sessionSummarize({ project, session_id });
  expect(JSON.stringify(summary)).toContain(word);
  await memory.openItemClose({ id: summary.open_items[0]?.id as string, reason: `No more ${word}` });

  const written = await memory.playbookSave({
    ...XPATH_PLAYBOOK,
    project,
    title: `Prefer ${word}`,
    evidence: [session_id],
  });
  await memory.lessonEvaluate({ id: written.id as string });
  await memory.lessonReject({ id: written.id as string, reason: `${word} is private` });

  const id = await released(memory, project);
  const query = `The element can't be located in ${word}`;
  const { receipt, applicable } = await memory.playbookRecall({ ...owner, query, environment });
  expect(applicable.map((lesson) => lesson.id)).toContain(id);
  await memory.outcomeReport({ receipt, outcome: "succeeded" });
  await memory.playbookSave({ id, session_id, outcome: "deviated", note: `${word} broke it`, environment });
  await memory.actionCheck({ ...owner, tool: "shell", input: { command: "python report.py" }, environment });
  await memory.recall({ project, query: word });
}

describe("forget", () => {
  const { user_id, session_id } = ALICE;
  it.each([
    [[{ user_id }], "orchard"],
    [[{ session_id }, { session_id: `${session_id}-again` }], "orchard"],
    [[{ user_id, project: "orchard" }], "orchard"],
    [[{ user_id }], "quince-farm"],
    [[{ project: "quince-farm" }], "quince-farm"],
  ])("leaves no byte of %j in %s, and all of everyone else's", async (selectors, project) => {
    const { folder, db, memory } = await onDisk();
    const elsewhere = await openMemory({ db, embedder });
    await writeEverywhere(memory, BOB, "kayaking");
    const bobs = async () => ({
      memories: await memory.memoryList({ user_id: "bob" }),
      lessons: (await memory.lessonList({})).lessons
        .filter((each) => each.title.includes("kayaking"))
        .map(({ id }) => id)
        .sort(),
    });
    const before = await bobs();
    await writeEverywhere(memory, { ...ALICE, project }, MARKER);
    const words = [
      STEM,
      termToken(STEM),
      user_id,
      session_id,
      ...("project" in (selectors[0] ?? {}) ? ["quince"] : []),
    ];
    expect((await elsewhere.recall({ query: MARKER })).results[0]?.text).toContain(MARKER);

    for (const word of [STEM, user_id, session_id]) expect(tracesIn(folder, [word])).not.toEqual([]);

    for (const selector of selectors) {
      const preview = await memory.forget(selector);
      expect(preview.erased).toBeGreaterThan(0);
      expect(await memory.forget({ ...selector, dry_run: false })).toEqual({ ...preview, dry_run: false });
      expect((await memory.forget(selector)).erased).toBe(0);
    }

    expect(JSON.stringify(await elsewhere.recall({ query: MARKER }))).not.toContain(STEM);
    expect(await bobs()).toEqual(before);
    expect((await memory.auditLog({})).intact).toBe(true);
    await memory.memoryConsolidate({});
    expect(tracesIn(folder, words)).toEqual([]);
    await writeEverywhere(memory, { ...ALICE, project, session_id: "afresh" }, "origami");
  });

  it.each([{ user_id }, { project: "mill" }])(
    "erases every kind of record of %j, on either database",
    async (selector) => {
      const memory = await openMemory({ embedder });
      await writeEverywhere(memory, BOB, "kayaking");
      await writeEverywhere(memory, { ...ALICE, project: "mill" }, MARKER);

      const { records } = await memory.forget({ ...selector, dry_run: false });

      expect(Math.min(...Object.values(records))).toBeGreaterThan(0);
      const log = await memory.auditLog({});
      const left = JSON.stringify([await memory.memoryList({}), await memory.lessonList({}), log]);
      expect(left).not.toContain(STEM);
      expect(left).toContain("kayaking");
      expect(log.intact).toBe(true);
    },
  );

  it("leaves no byte of a fact, a step or a task that is named by its id", async () => {
    const { folder, memory } = await onDisk();
    const { facts } = await memory.retain({ ...ALICE, text: `My favourite hobby is ${MARKER}.` });
    const steps = [
      ...recovery("yaml"),
      shell(`cat ${MARKER}`, `cat: ${MARKER}: No such file or directory`, false),
    ];
    const run = { ...ALICE, task: `Report on ${MARKER}`, steps, outcome: "succeeded" as const };
    await memory.trajectoryRecord(run);
    await memory.trajectoryRecord({ ...run, ...BOB, task: "Report", steps: recovery("yaml") });
    await memory.sessionSummarize({ session_id });
    const { created } = await memory.memoryConsolidate({});
    const fix = created.filter(({ title }) => title.includes("pip install"));
    expect(fix).toHaveLength(1);

    await memory.forget({ id: facts[0]?.id as string, dry_run: false });
    const { results } = await memory.recall({ query: MARKER, kinds: ["episode"] });
    const ids = results.filter(({ text }) => text.includes(MARKER)).map(({ id }) => id);
    expect(ids).toHaveLength(2);
    for (const id of ids) await memory.forget({ id, dry_run: false });
    await memory.sessionSummarize({ session_id });

    await memory.memoryConsolidate({});
    expect((await memory.lessonList({})).lessons.map(({ id }) => id)).toContain(fix[0]?.id);
    expect(tracesIn(folder, [STEM])).toEqual([]);
  });

  it("keeps a lesson that others' sessions support, without the erased evidence", async () => {
    const { folder, memory } = await onDisk();
    const run = { task: "Make the report", outcome: "succeeded" as const };
    await memory.trajectoryRecord({ ...BOB, ...run, steps: recovery("yaml") });
    await memory.trajectoryRecord({
      ...ALICE,
      ...run,
      steps: recovery("yaml"),
      environment: { host: MARKER },
    });
    const [lesson] = (await memory.memoryConsolidate({})).created;

    expect((await memory.forget({ user_id, dry_run: false })).lesson_ids).toEqual([]);

    const kept = await memory.lessonGet({ id: lesson?.id as string });
    expect(kept).toMatchObject({ status: lesson?.status, evidence: [BOB.session_id] });
    expect(kept.flags.map(({ code }) => code)).toContain("evidence_lost");
    expect(kept.checks.evaluation.verdict).toBe("passed");
    expect(tracesIn(folder, [STEM, user_id, session_id])).toEqual([]);
  });

  it("erases the words that a lesson took from a failure that it doesn't cite", async () => {
    const { folder, memory } = await onDisk();
    const run = { task: "Make the report", outcome: "unknown" as const };
    for (const session of ["b1", "b2"]) {
      await memory.trajectoryRecord({ ...BOB, ...run, session_id: session, steps: recovery("yaml") });
    }
    const unfixed = shell(`python ${MARKER}.py`, "ModuleNotFoundError: No module named 'yaml'", false);
    await memory.trajectoryRecord({ ...ALICE, ...run, steps: [unfixed] });
    await memory.memoryConsolidate({});

    await memory.forget({ user_id, dry_run: false });
    await memory.memoryConsolidate({});

    expect((await memory.lessonList({})).lessons).toMatchObject([{ evidence: ["b1", "b2"] }]);
    expect(tracesIn(folder, [STEM, session_id])).toEqual([]);
  });

  it("reaches a model's extractions, a consolidated fact and a lesson's shared copy", async () => {
    const folder = temporaryFolder();
    const text = `The staging database is ${MARKER}.`;
    const facts = [{ entity: "staging", predicate: "runs on", value: MARKER, quote: text }];
    const { model } = await modelServer(JSON.stringify({ facts }));
    const memory = await openMemory({ db: join(folder, "store.db"), model });
    for (const day of [1, 2, 3]) {
      // What is stored under a user never becomes the project's lesson.
      const owner = { project: ALICE.project, session_id: `${session_id}-${day}` };
      expect((await memory.retain({ ...owner, text })).facts.map(({ origin }) => origin)).toContain("model");
    }
    const [lesson] = (await memory.memoryConsolidate({})).created;
    await memory.lessonShare({ id: lesson?.id as string });
    await memory.retract({ session_id: `${session_id}-1` });

    await memory.forget({ project: ALICE.project, dry_run: false });

    expect((await memory.lessonList({})).lessons).toEqual([]);
    expect(tracesIn(folder, [STEM, session_id, ALICE.project])).toEqual([]);
  });

  it("leaves no copy behind among many interleaved writes", async () => {
    const folder = temporaryFolder();
    const memory = await openMemory({ db: join(folder, "store.db") });
    const users = Array.from({ length: 12 }, (_, index) => `person-${index}-of-twelve`);
    for (let index = 0; index < 1500; index++) {
      const user = users[(index * 7 + (index >> 5)) % users.length];
      await memory.retain({ user_id: user, text: `${user} ${"note ".repeat(index % 90)}`, infer: false });
    }
    for (const user of users.slice(4)) {
      await memory.forget({ user_id: user, dry_run: false });
      expect(tracesIn(folder, [user])).toEqual([]);
    }
  });

  it("warns while a reader holds old pages, and finishes when it is called again", async () => {
    const { folder, db, memory } = await onDisk();
    await memory.retain({ ...ALICE, text: MARKER });
    const reader = new Sqlite(db);
    reader.exec("begin; select count(*) from memories");

    const { warnings } = await memory.forget({ user_id, dry_run: false });
    expect(warnings?.map(({ code }) => code)).toEqual(["bytes_remain"]);
    reader.close();

    expect((await memory.forget({ user_id, dry_run: false })).warnings).toBeUndefined();
    expect(tracesIn(folder, [STEM])).toEqual([]);
  });

  it("doesn't import an erased session again", async () => {
    const memory = await openMemory();
    const lines = claudeLines(session_id);
    const paths = [temporaryFolder({ "a.jsonl": jsonLines([lines.user(`Look into ${MARKER}`)]) })];
    await memory.transcriptImport({ paths });
    await memory.forget({ session_id, dry_run: false });

    expect((await memory.transcriptImport({ paths })).runs).toBe(0);
    expect((await memory.recall({ query: MARKER })).results).toEqual([]);
    expect((await memory.projectList({})).projects).toEqual([]);
  });

  it.each([{}, { user_id: "" }, { project: "  " }, { id: "\u0000" }])(
    "refuses the filter %j",
    async (filter) => {
      const memory = await openMemory({ project: "orchard" });
      await memory.retain({ text: MARKER });
      await expect(memory.forget({ ...filter, dry_run: false })).rejects.toMatchObject({
        code: "invalid_input",
      });
      expect((await memory.recall({ query: MARKER })).results).toHaveLength(1);
    },
  );

  it("ignores the default project, and is narrowed by a named one", async () => {
    const memory = await openMemory({ project: "orchard" });
    for (const project of ["orchard", "mill"]) await memory.retain({ project, user_id, text: MARKER });

    expect((await memory.forget({ user_id })).erased).toBe(2);
    expect((await memory.forget({ user_id, project: "mill" })).erased).toBe(1);
    expect((await memory.forget({ user_id, project: "unheard-of" })).erased).toBe(0);
    expect((await memory.forget({ project: "unheard-of", dry_run: false })).erased).toBe(0);
    expect((await memory.forget({ id: "mem_unheard_of", dry_run: false })).erased).toBe(0);
  });

  it("spares another user who has the same session id", async () => {
    const memory = await openMemory();
    for (const user of [user_id, "bob"]) {
      await memory.retain({ user_id: user, session_id: "1", text: MARKER });
      await memory.playbookRecall({ user_id: user, session_id: "1", query: MARKER });
    }
    expect((await memory.forget({ user_id, dry_run: false })).records).toMatchObject({
      memories: 1,
      uses: 1,
    });
    expect((await memory.forget({ user_id: "bob" })).records).toMatchObject({ memories: 1, uses: 1 });
  });

  it("stays within the tenant, and within a token's project", async () => {
    const team = await startTeam();
    const [red, blue] = [await team.member(), await team.member({ tenant: "blue" })];
    for (const { memory } of [red, blue]) {
      for (const project of ["orchard", "mill"]) await memory.retain({ project, user_id, text: MARKER });
    }
    const limited = (await team.member({ projects: ["mill"] })).memory;
    const id = (await blue.memory.recall({ query: MARKER })).results[0]?.id;

    await expect(limited.forget({ dry_run: false })).rejects.toMatchObject({ code: "invalid_input" });
    expect((await limited.forget({ user_id, dry_run: false })).erased).toBe(1);
    expect((await red.memory.forget({ id, dry_run: false })).erased).toBe(0);
    expect((await red.memory.forget({ user_id, dry_run: false })).erased).toBe(1);
    expect((await blue.memory.recall({ query: MARKER })).results).toHaveLength(2);
  });
});
