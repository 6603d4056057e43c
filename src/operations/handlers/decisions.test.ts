import { describe, expect, it } from "vitest";
import { active, ON_LINUX, XPATH } from "../../../test/support/lessons.ts";
import { EACH_DATABASE } from "../../../test/support/new-store.ts";
import { openMemory } from "../../../test/support/open-memory.ts";
import { startTeam } from "../../../test/support/start-team.ts";
import { operationNamed } from "../catalogue.ts";

const open = (options = {}) => openMemory({ project: "shop", ...options });
const statuses = async (memory, id: string) =>
  (await memory.lessonHistory({ id })).versions.map(({ status }) => status).reverse();
const rule = (memory, body: string, title = body) => memory.lessonPropose({ kind: "rule", title, body });

describe("a decision", () => {
  it.each(EACH_DATABASE)(
    "happens whole or not at all, once, and is undone whole, on %s",
    async (_name, newDb) => {
      const memory = await open({ db: await newDb() });
      const [first, second, third] = [
        await rule(memory, "Use tabs."),
        await rule(memory, "Use pnpm."),
        await rule(memory, "Use zsh."),
      ];
      await memory.lessonReject({ id: third.id });
      const all = async () => (await memory.lessonList()).lessons.map(({ status }) => status);
      const actions = [
        { action: "approve", id: first.id },
        { action: "reject", id: second.id },
      ];

      const withDecided = [...actions, { action: "reject", id: third.id }];
      await expect(memory.decisionTake({ actions: withDecided })).rejects.toMatchObject({ code: "conflict" });
      expect(await all()).toEqual(["candidate", "candidate", "rejected"]);

      const taken = await memory.decisionTake({ actions, idempotency_key: "k" });
      expect(await memory.decisionTake({ actions, idempotency_key: "k" })).toEqual(taken);
      expect(await all()).toEqual(["canary", "rejected", "rejected"]);

      for (const _time of [1, 2]) await memory.decisionUndo({ decision_id: taken.decision_id });
      expect(await all()).toEqual(["candidate", "candidate", "rejected"]);
      expect(await memory.lessonGet({ id: first.id })).toEqual({ ...first, warnings: undefined });
      await memory.decisionUndo();
      expect(await all()).toEqual(["candidate", "candidate", "candidate"]);
      await expect(memory.decisionUndo()).rejects.toMatchObject({ code: "not_found" });
      expect((await memory.auditLog()).intact).toBe(true);
    },
  );

  it("that rolled a version back is undone to the same release, with the older one displaced again", async () => {
    const memory = await open();
    const { id } = await active(memory);
    await memory.lessonEdit({ id, title: "Newer" });
    await memory.lessonApprove({ id });
    const promoted = await memory.lessonPromote({ id, force: true, reason: "now" });
    await memory.lessonRollback({ id });
    expect(await statuses(memory, id)).toEqual(["active", "rolled_back"]);

    await memory.decisionUndo();
    expect(await statuses(memory, id)).toEqual(["superseded", "active"]);
    expect(await memory.lessonGet({ id })).toEqual(promoted);
    await memory.lessonRollback({ id });
    expect(await statuses(memory, id)).toEqual(["active", "rolled_back"]);
  });

  it("isn't undone over what happened since, or after an erasure", async () => {
    const memory = await open();
    const { id } = await memory.playbookSave(XPATH);
    const { decision_id } = await memory.decisionTake({ actions: [{ action: "reject", id }] });
    await memory.lessonEdit({ id, title: "Another try" });
    await memory.lessonApprove({ id });
    await expect(memory.decisionUndo({ decision_id })).rejects.toMatchObject({ code: "conflict" });

    const { memories } = await memory.retain({ text: "A secret." });
    await memory.forget({ id: memories[0].id, dry_run: false });
    await expect(memory.decisionUndo()).rejects.toMatchObject({ code: "not_found" });
  });

  it("settles only the conflict that was shown, and an undo disputes both sides again", async () => {
    const memory = await open();
    const state = (port: number) =>
      memory.retain({ text: `The API port is ${port}.`, observation_date: "2025-01-10" });
    const history = async () => (await memory.factHistory({ entity: "api" })).history;
    for (const port of [8080, 8081]) await state(port);
    const [{ memory_ids: against, statements }] = (await memory.conflictList()).plan;
    await state(8082);

    const { id } = statements.find(({ text }) => text.includes("8081"));
    await memory.decisionTake({ actions: [{ action: "settle", id, against }] });
    expect((await history()).map(({ outdated }) => outdated)).toEqual([true, false, false]);
    await memory.decisionUndo();
    expect(await history()).toMatchObject(
      Array(3).fill({ outdated: false, disputed: true, project: "shop" }),
    );
  });

  it("that closed an item opens it again", async () => {
    const memory = await open();
    await memory.retain({
      session_id: "s",
      messages: [{ role: "user", content: "TODO: write the migration." }],
    });
    await memory.sessionSummarize({ session_id: "s" });
    const { items } = await memory.openItemList();
    await memory.openItemClose({ id: items[0].id });
    await memory.decisionUndo();
    expect((await memory.openItemList()).items).toEqual(items);

    expect((await memory.summaryGet({ session_id: "s" })).behind).toBe(false);
    await memory.retain({ session_id: "s", messages: [{ role: "user", content: "One more thing." }] });
    expect((await memory.summaryGet({ session_id: "s" })).behind).toBe(true);
  });

  it("is out of a limited token's reach for shared lessons and other projects", async () => {
    const { member } = await startTeam();
    const [all, limited, agent] = [
      await member(),
      await member({ projects: ["shop"] }),
      await member({ role: "agent" }),
    ];
    const theirs = await agent.memory.playbookSave({ ...XPATH, project: "depot" });
    const shared = await all.memory.lessonShare({
      id: (await agent.memory.playbookSave({ ...XPATH, project: "shop" })).id,
    });
    for (const { id } of [theirs, shared]) {
      const actions = [{ action: "reject", id }];
      expect((await limited.post("decision_take", { actions })).status).toBe(404);
      const { decision_id } = await all.memory.decisionTake({ actions });
      expect((await limited.post("decision_undo", { decision_id })).status).toBe(404);
    }
  });
});

describe("an edit", () => {
  it("leads its group, and gives way to the original when it is rejected", async () => {
    const memory = await open();
    const { id } = await memory.playbookSave(XPATH);
    await memory.playbookSave({ ...XPATH, title: `${XPATH.title} at once` });
    await memory.lessonEdit({ id, title: `${XPATH.title} first` });
    expect((await memory.reviewQueue()).groups).toMatchObject([{ lesson: { id, version: 2 } }]);
    await memory.lessonReject({ id });
    expect(await statuses(memory, id)).toEqual(["candidate", "rejected"]);
  });

  it.each([
    ["Always use npm.", "Always use npm.", "Always use pnpm."],
    ["Always use npm", "Always use npm. It is pinned.", "Always use pnpm."],
    ["Tools: Always use npm.", "Always use npm.", "Tools: Always use pnpm."],
    ["Always", "Always use npm.", "Always"],
  ])("of a rule's text leaves none of the old text as its title: %s", async (title, body, expected) => {
    const memory = await open();
    const { id } = await rule(memory, body, title);
    expect((await memory.lessonEdit({ id, body: "Always use pnpm." })).title).toBe(expected);
  });

  it("that waits comes after what agents get, with the diff against that", async () => {
    const memory = await open();
    const { id } = await active(memory);
    await memory.lessonEdit({ id, title: "Newer" });
    expect(operationNamed("lesson_get").render(await memory.lessonGet({ id }))).toMatch(
      /^Agents get version 1, which is active.*Version 2 is candidate.*\+ Newer/s,
    );
    expect(operationNamed("lesson_list").render(await memory.lessonList())).toMatch(
      /v1 +active.*\n +v2 candidate/,
    );
  });

  it("that fails its evaluation on a clause names the clause", async () => {
    const memory = await open();
    const { id } = await memory.playbookSave({
      ...XPATH,
      preconditions: { ...ON_LINUX, must_not: ["arch = arm64"] },
    });
    const dataset = [{ expect: "fire", query: XPATH.symptom, environment: { os: "linux", arch: "arm64" } }];
    expect((await memory.lessonEvaluate({ id, dataset })).findings[0].message).toContain(
      "the condition `arch = arm64` rules it out there, where arch was arm64",
    );
  });

  it.each([
    [{ must: ["dep.react matches banana"] }, "must", true, "banana is not a range"],
    [{ must: ["os != linux"] }, "must", true, "`os = linux` under Not if"],
    [{ must: [] }, "must", true, "at least one"],
    [{ must_not: ["os = linux"] }, "must_not", true, 'Only if "os = linux" and Not if "os = linux"'],
    [{ must: ["os = macos"] }, "typical_env", true, "here it is linux"],
    [{ must: ["the account is a sandbox"] }, "must", false, "Code can't check"],
  ])("of conditions is checked field by field: %j", async (changes, field, blocks, words) => {
    const { remarks } = await (await open()).call("condition_check", {
      preconditions: { ...ON_LINUX, ...changes },
    });
    expect(remarks).toEqual([{ field, blocks, message: expect.stringContaining(words) }]);
  });
});
