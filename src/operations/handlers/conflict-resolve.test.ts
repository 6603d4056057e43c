import { describe, expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { scriptedModel } from "../../../test/support/scripted-model.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";

const JAN = "2025-01-10";
const MAY = "2025-05-10";

async function current(memory, query, more = {}) {
  const { results } = await memory.recall({ query, ...more });
  return results.filter((result) => !result.outdated).map((result) => result.text);
}

describe("a new statement", () => {
  test.each([
    ["The port was 8080 in January.", "The port is 9090 in May.", "temporal_update", "UPDATE"],
    ["I preferred tabs.", "I now prefer spaces.", "preference_change", "UPDATE"],
    ["The timeout is 30 s in staging.", "The timeout is 5 s in production.", "scope_difference", "KEEP_BOTH"],
    ["Billing uses Postgres.", "Billing uses Postgres 16.", "precision_difference", "UPDATE"],
    ["Billing uses Postgres 16.", "Billing uses Postgres.", "precision_difference", "NOOP"],
    ["The API port is 8080.", "The API listens on port 8080.", null, "NOOP"],
    ["Server 1 runs on port 80.", "Server 2 runs on port 81.", null, "ADD"],
    ["Flakes get quarantined overnight.", "Flakes get quarantined overnight.", null, "NOOP"],
  ])("%s, then %s", async (older, newer, kind, action) => {
    const memory = await openMemory();
    await memory.retain({ text: older, observation_date: JAN });
    const { plan } = await memory.conflictResolve({ text: newer, observation_date: MAY });
    expect(plan).toMatchObject([{ kind, action }]);
  });

  test("one source that says both at one time is flagged, until a maintainer settles it", async () => {
    const memory = await openMemory();
    const { memories } = await memory.retain({ text: "The repo is public.", observation_date: JAN });
    const { plan } = await memory.conflictResolve({
      text: "The repo is not public.",
      observation_date: JAN,
      dry_run: false,
    });
    expect(plan).toMatchObject([{ kind: "logical_contradiction", action: "KEEP_BOTH", needs_review: true }]);
    expect(await current(memory, "repo")).toHaveLength(2);
    expect((await memory.conflictResolve({})).plan).toHaveLength(1);

    await memory.conflictSettle({ id: memories[0].id });
    expect(await current(memory, "repo")).toEqual(["The repo is public."]);
    expect((await memory.conflictResolve({})).plan).toEqual([]);
  });

  test.each([
    [undefined, "KEEP_BOTH", 2],
    [["Runbook"], "UPDATE", 1],
  ])("two sources disagree, with %s trusted", async (trusted_sources, action, standing) => {
    const memory = await openMemory({ settings: { trusted_sources } });
    await memory.retain({ text: "The API port is 8443.", source: "runbook", observation_date: JAN });
    const { plan } = await memory.conflictResolve({
      text: "The API port is 8080.",
      source: "wiki",
      observation_date: JAN,
      dry_run: false,
    });
    expect(plan).toMatchObject([{ kind: "source_conflict", action }]);
    const texts = await current(memory, "API port");
    expect(texts).toHaveLength(standing);
    expect(texts).toContain("The API port is 8443.");
  });

  test("a dry run writes nothing, and an applied update can be undone", async () => {
    const memory = await openMemory();
    const { memories } = await memory.retain({ text: "The API port is 8080.", observation_date: JAN });
    const input = { fact: { entity: "api", predicate: "port", value: 9090 }, observation_date: MAY };
    expect(await memory.conflictResolve(input)).toMatchObject({
      dry_run: true,
      plan: [{ action: "UPDATE" }],
    });
    expect(await current(memory, "API port")).toEqual(["The API port is 8080."]);
    expect((await memory.auditLog({})).events).toEqual([]);

    const { plan } = await memory.conflictResolve({ ...input, dry_run: false });
    expect(plan[0].memory_ids).toContain(memories[0].id);
    expect(await current(memory, "API port")).toEqual(["api port: 9090"]);
    expect(await current(memory, "API port", { as_of: "2025-03-01" })).toEqual(["The API port is 8080."]);

    await memory.conflictUndo({ id: memories[0].id });
    expect(await current(memory, "API port")).toHaveLength(2);
    expect((await memory.conflictResolve({})).plan).toEqual([]);
    await expect(memory.conflictUndo({ id: memories[0].id })).rejects.toMatchObject({ code: "conflict" });
  });

  test("an agent never supersedes a person", async () => {
    const db = `${temporaryFolder()}/store.db`;
    const [person, agent] = [await openMemory({ db }), await openMemory({ db, role: "agent" })];
    await person.retain({ text: "The API port is 8080.", observation_date: JAN });
    const { plan } = await agent.conflictResolve({ text: "The API port is now 9090.", dry_run: false });
    expect(plan).toMatchObject([{ kind: "source_conflict", action: "KEEP_BOTH", needs_review: true }]);
    expect(await current(person, "API port")).toContain("The API port is 8080.");
  });

  test("an agent gains nothing by naming a trusted source", async () => {
    const [db, settings] = [`${temporaryFolder()}/store.db`, { trusted_sources: ["runbook"] }];
    const [person, agent] = [await openMemory({ db, settings }), await openMemory({ db, role: "agent" })];
    await agent.retain({ text: "The API port is 9090.", source: "runbook", observation_date: JAN });
    await person.retain({ text: "The API port is 8080.", source: "chat", observation_date: JAN });
    expect(await current(person, "API port")).toContain("The API port is 8080.");
  });

  test("users' aliases and predicates count, and an alias also joins what was stored before it", async () => {
    const db = `${temporaryFolder()}/store.db`;
    await (await openMemory({ db })).retain({ text: "The gateway port is 80.", observation_date: JAN });
    const settings = {
      aliases: { gateway: ["edge proxy"] },
      vocabulary: { pager: { phrasings: ["is paged through"] } },
    };
    const memory = await openMemory({ db, settings });
    await memory.retain({ text: "The edge proxy listens on port 81.", observation_date: MAY });
    expect(await current(memory, "gateway port")).toEqual(["The edge proxy listens on port 81."]);

    await memory.retain({ text: "Billing is paged through opsgenie.", observation_date: JAN });
    const { plan } = await memory.conflictResolve({
      text: "Billing's pager is pagerduty.",
      observation_date: MAY,
    });
    expect(plan).toMatchObject([{ kind: "temporal_update", predicate: "pager" }]);
  });

  test.each([{ scope: "new" }, { scope: "audit", text: "x" }, { text: "x", observation_date: "03/04/2025" }])(
    "%j is refused",
    async (input) => {
      const memory = await openMemory();
      await expect(memory.conflictResolve(input)).rejects.toMatchObject({ code: "invalid_input" });
    },
  );

  test("a reader may plan but not apply", async () => {
    const memory = await openMemory({ role: "reader" });
    expect((await memory.conflictResolve({})).plan).toEqual([]);
    await expect(memory.conflictResolve({ dry_run: false })).rejects.toMatchObject({ code: "forbidden" });
  });
});

describe("an audit", () => {
  test("covers every project, but never pairs two projects or two users", async () => {
    const memory = await openMemory({ project: "elsewhere" });
    await memory.retain({ project: "a", text: "The port is 1111.", observation_date: JAN });
    await memory.retain({ project: "b", text: "The port is 2222.", observation_date: MAY });
    await memory.retain({ project: "a", user_id: "kim", text: "I live in Oslo.", observation_date: JAN });
    await memory.retain({ project: "a", user_id: "lee", text: "I live in Rome.", observation_date: MAY });
    expect((await memory.conflictResolve({})).plan).toEqual([]);

    await memory.retain({
      project: "a",
      user_id: "kim",
      text: "Kim moved to Bergen.",
      observation_date: MAY,
    });
    expect((await memory.conflictResolve({})).plan).toMatchObject([{ predicate: "location" }]);
    expect((await memory.conflictResolve({ project: "b" })).plan).toEqual([]);
  });

  test("reads episodes that have no facts yet, counts what it can't read, and applies once", async () => {
    const memory = await openMemory();
    await memory.retain({
      text: "The port is 1111. Penguins waddle past quickly.",
      observation_date: JAN,
      infer: false,
    });
    await memory.retain({ text: "The port is 2222.", observation_date: MAY, infer: false });
    expect(await memory.conflictResolve({})).toMatchObject({
      plan: [{ action: "UPDATE" }],
      facts: 2,
      unread: 1,
      warnings: [{ code: "statements_unread" }],
    });
    expect((await memory.factHistory({ entity: "port" })).history).toEqual([]);

    expect((await memory.conflictResolve({ dry_run: false })).plan).toHaveLength(1);
    expect((await memory.conflictResolve({ dry_run: false })).plan).toEqual([]);
    expect((await memory.recall({ query: "port" })).results).toMatchObject([
      { text: "The port is 2222." },
      { outdated: false, outdated_parts: ["The port is 1111."] },
    ]);
  });
});

describe("with a model", () => {
  const verdict = {
    pair: 1,
    entity: "billing",
    predicate: "database",
    older_value: "Postgres",
    newer_value: "MySQL",
  };

  async function twoDatabases(reply) {
    const memory = await openMemory({ model: scriptedModel(reply) });
    await memory.retain({ text: "Billing uses Postgres.", observation_date: JAN, infer: false });
    await memory.retain({ text: "Billing uses MySQL.", observation_date: MAY, infer: false });
    return { memory, ...(await memory.conflictResolve({ dry_run: false })) };
  }

  test("its verdict only queues a conflict, and both statements stay current", async () => {
    const { memory, plan } = await twoDatabases({ conflicts: [verdict] });
    expect(plan).toMatchObject([{ action: "KEEP_BOTH", needs_review: true }]);
    expect(await current(memory, "billing")).toHaveLength(2);
    expect((await memory.conflictResolve({})).plan).toMatchObject([{ needs_review: true }]);
  });

  test.each([
    [{ conflicts: [{ ...verdict, newer_value: "Oracle" }] }, "ungrounded_conflict"],
    ["I would rather not.", "model_failed"],
  ])("a reply of %j is dropped with a warning", async (reply, code) => {
    const { plan, warnings } = await twoDatabases(reply);
    expect(plan).toEqual([]);
    expect(warnings).toMatchObject([{ code }]);
  });

  test("it is shown a statement that the rules can't read, beside the nearest one stored", async () => {
    const conflict = {
      pair: 1,
      entity: "flakes",
      predicate: "fate",
      older_value: "quarantined",
      newer_value: "deleted",
    };
    const memory = await openMemory({ model: scriptedModel({ conflicts: [conflict] }) });
    await memory.retain({
      text: "Flaky specs? No. Flaky specs end up quarantined overnight.",
      observation_date: JAN,
      infer: false,
    });
    const { plan } = await memory.conflictResolve({
      text: "Overnight, somebody has flaky specs deleted.",
      dry_run: false,
    });
    expect(plan).toMatchObject([{ entity: "flakes", needs_review: true }]);
    expect(await current(memory, "flaky specs", { kinds: ["episode"] })).toHaveLength(2);
  });
});

test("a given value that begins with 'not' is a denial, and no finer value", async () => {
  const memory = await openMemory();
  const said = { source: "wiki", observation_date: JAN };
  const fact = { entity: "repo", predicate: "visibility", value: "public" };
  await memory.retain({ text: "See the settings.", facts: [fact], ...said });
  const { plan } = await memory.conflictResolve({ fact: { ...fact, value: "not public" }, ...said });
  expect(plan).toMatchObject([{ kind: "logical_contradiction", action: "KEEP_BOTH" }]);
  expect(plan[0]?.reason).toContain("both public and not public");
});

test.each([
  ["The feature is available.", "The feature is unavailable.", "wiki", "logical_contradiction"],
  ["Q3 revenue was $4.2M.", "Q3 revenue was $3.9M.", "report", "source_conflict"],
  ["Revenue is $4.2M.", "Revenue is $4,200,000.", "report", null],
  ["The proposal is approved.", "The proposal is blocked.", "report", null],
  ["The proposal is approved.", "The proposal is rejected.", "report", "source_conflict"],
])("on one day, %j and then %j", async (older, text, source, kind) => {
  const memory = await openMemory();
  await memory.retain({ text: older, source: "wiki", observation_date: JAN });
  expect((await memory.conflictResolve({ text, source, observation_date: JAN })).plan).toMatchObject([
    { kind },
  ]);
});

test("settling an old dispute leaves a later value current, and a second decision is refused", async () => {
  const memory = await openMemory();
  const say = async (port, observation_date) =>
    (await memory.retain({ text: `The API port is ${port}.`, observation_date })).memories[0].id;
  const [first, second] = [await say(8080, JAN), await say(8081, JAN), await say(9090, MAY)];
  await memory.conflictApply({});
  await memory.conflictSettle({ id: first });
  expect(await current(memory, "API port")).toEqual(["The API port is 9090."]);
  await expect(memory.conflictSettle({ id: second })).rejects.toMatchObject({ code: "conflict" });
});

test("a text with the same search terms and another meaning is no repeat", async () => {
  const memory = await openMemory();
  await memory.retain({ text: "Autoscaling is turned on." });
  const { plan } = await memory.conflictResolve({ text: "Autoscaling is turned off." });
  expect(plan).toMatchObject([{ action: "ADD" }]);
});

test("tasks and an assistant's replies are not held against each other", async () => {
  const memory = await openMemory();
  for (const version of ["3.8", "3.9"]) {
    const task = `${"The parser drops a row. ".repeat(20)}\nPython version: ${version}\nI use Python ${version}.`;
    const messages = [
      { role: "user", content: task },
      { role: "assistant", content: `The timeout is ${version} s.` },
    ];
    await memory.retain({ messages });
  }
  expect(await memory.conflictResolve({})).toMatchObject({ plan: [], facts: 0 });
});
