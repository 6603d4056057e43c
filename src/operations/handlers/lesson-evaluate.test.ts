import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { canary, ON_DOM, ON_LINUX, openGate, recordFailure, XPATH } from "../../../test/support/lessons.ts";
import { scriptedModel } from "../../../test/support/scripted-model.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";

const CASES = [
  { expect: "fire", ...ON_DOM },
  { expect: "silent", ...ON_DOM, environment: { renderer: "canvas" } },
];
const jsonl = (cases) => cases.map((each) => JSON.stringify(each)).join("\r\n");
const node = (script, more = {}) => ({ command: [process.execPath, "-e", script], ...more });

async function withCandidate(options) {
  const gate = await openGate(options);
  return { ...gate, id: (await gate.agent.playbookSave(XPATH)).id };
}

describe("datasets", () => {
  test("recorded cases are frozen: their hash gives the same report after the evidence has grown", async () => {
    const { agent } = await openGate();
    await recordFailure(agent, "s1");
    await recordFailure(agent, "s2");
    const { id } = await agent.playbookSave({ ...XPATH, evidence: ["s1"] });
    const report = await agent.lessonEvaluate({ id });
    expect(report).toMatchObject({ verdict: "passed", judge: "replay@1", covered: 1, total: 1, misfires: 0 });
    await agent.playbookSave({ ...XPATH, evidence: ["s2"] });
    expect((await agent.lessonEvaluate({ id })).total).toBe(2);
    expect(await agent.lessonEvaluate({ id, dataset: report.dataset_hash, judge: report.judge })).toEqual(
      report,
    );
  });

  test("a file of cases gives the same report however it was saved", async () => {
    const { maintainer, id } = await withCandidate();
    const folder = temporaryFolder({
      "wide.jsonl": Buffer.from(`\ufeff${jsonl(CASES)}\r\n\r\n`, "utf16le"),
      "list.json": JSON.stringify(CASES, null, 2),
    });
    const report = await maintainer.lessonEvaluate({ id, dataset: join(folder, "wide.jsonl") });
    expect(report).toMatchObject({ verdict: "passed", covered: 1, counter_cases: 1 });
    expect(await maintainer.lessonEvaluate({ id, dataset: CASES })).toEqual(report);
    expect(await maintainer.lessonEvaluate({ id, dataset: join(folder, "list.json") })).toEqual(report);
  });

  test.each([
    [`${jsonl(CASES)}\n{oops`, /line 3 is not JSON/],
    ['{"expect":"maybe","query":"q"}', /line 1: expect/],
    ['{"expect":"fire"}', /needs a query or a call/],
    ["\n", /holds no cases/],
  ])("a bad file is refused: %j", async (text, message) => {
    const { maintainer, id } = await withCandidate();
    const dataset = join(temporaryFolder({ "cases.jsonl": text }), "cases.jsonl");
    await expect(maintainer.lessonEvaluate({ id, dataset })).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringMatching(message),
    });
  });

  test("a misfire on a maintainer's cases blocks approval, and an agent's own cases can't lift that", async () => {
    const { maintainer, agent, id } = await withCandidate();
    const dataset = [...CASES, { expect: "silent", ...ON_DOM }];
    expect(await maintainer.lessonEvaluate({ id, dataset })).toMatchObject({
      verdict: "failed",
      misfires: 1,
    });
    expect((await agent.lessonEvaluate({ id, dataset: CASES })).verdict).toBe("passed");
    await agent.lessonEvaluate({ id });
    await expect(maintainer.lessonApprove({ id })).rejects.toMatchObject({ code: "conflict" });
    await expect(agent.lessonEvaluate({ id, dataset: "cases.jsonl" })).rejects.toMatchObject({
      code: "forbidden",
    });
  });

  test("a released lesson that fails is queued for a re-check until it is confirmed", async () => {
    const { maintainer } = await openGate();
    const { id } = await canary(maintainer);
    await maintainer.lessonEvaluate({ id, dataset: [{ expect: "silent", ...ON_DOM }] });
    expect((await maintainer.reviewQueue()).flagged).toMatchObject([
      { status: "canary", flags: [{ code: "failed_evaluation" }] },
    ]);
    expect((await maintainer.lessonConfirm({ id })).flags).toEqual([]);
  });

  test("a lesson fails if it would push one that was right out of the answer", async () => {
    const { maintainer } = await openGate();
    await recordFailure(maintainer, "s1", "Error: checkout button element can't be located");
    await canary(maintainer, { title: "Try an XPath", evidence: ["s1"] });
    const closer = (title) => ({
      ...XPATH,
      title,
      symptom: "checkout button element can't be located",
      evidence: ["s1"],
    });
    await canary(maintainer, closer("Scroll"));
    await canary(maintainer, closer("Wait"));
    expect((await maintainer.playbookSave(closer("Reload"))).checks.evaluation.findings).toMatchObject([
      { code: "displaces_lesson" },
    ]);
  });
});

describe("a command judge", () => {
  test("reads the lesson and cases, and says where it fired", async () => {
    const script = `const { lesson, cases } = JSON.parse(fs.readFileSync(0)); console.log("fired:", lesson.steps.length - 1, cases.length)`;
    const { maintainer, id } = await withCandidate({ settings: { judges: { own: node(script) } } });
    const report = await maintainer.lessonEvaluate({ id, dataset: CASES, judge: "own" });
    expect(report).toMatchObject({
      verdict: "failed",
      covered: 1,
      misfires: 1,
      judge: expect.stringMatching(/^command:own@/),
    });
  });

  test("gets none of the caller's variables", async () => {
    vi.stubEnv("SOME_SECRET", "value");
    const judges = { clean: node("process.exit(process.env.SOME_SECRET ? 1 : 0)") };
    const { maintainer, id } = await withCandidate({ settings: { judges } });
    expect((await maintainer.lessonEvaluate({ id, judge: "clean" })).verdict).toBe("passed");
    vi.unstubAllEnvs();
  });

  test("is stopped at its time limit", async () => {
    const { maintainer, id } = await withCandidate({
      settings: { judges: { slow: node("setInterval(() => 0, 99)", { timeout_ms: 200 }) } },
    });
    expect(await maintainer.lessonEvaluate({ id, judge: "slow" })).toMatchObject({
      verdict: "failed",
      findings: [{ code: "judge_timed_out" }],
    });
  });

  test("is only ever named, and only by a maintainer", async () => {
    const { maintainer, agent, id } = await withCandidate({
      settings: { judges: { ok: node(""), gone: { command: ["hardwon-no-such-judge"] } } },
    });
    await expect(agent.lessonEvaluate({ id, judge: "ok" })).rejects.toMatchObject({ code: "forbidden" });
    await expect(maintainer.lessonEvaluate({ id, judge: "echo hi" })).rejects.toMatchObject({
      code: "invalid_input",
    });
    await expect(maintainer.lessonEvaluate({ id, judge: "gone" })).rejects.toMatchObject({
      code: "unavailable",
    });
  });
});

test("a model judge is asked once for each case, blind, and is pinned by name", async () => {
  const model = scriptedModel({ applies: true }, { applies: false }, new Error("asked again"));
  const { maintainer, id } = await withCandidate({ model });
  const report = await maintainer.lessonEvaluate({ id, dataset: CASES, judge: "model" });
  expect(report).toMatchObject({ verdict: "passed", judge: "model:scripted@1" });
  expect(await maintainer.lessonEvaluate({ id, dataset: report.dataset_hash, judge: report.judge })).toEqual(
    report,
  );
  expect(model.requests.map(({ prompt }) => prompt.includes("expect"))).toEqual([false, false]);
  await expect(maintainer.lessonEvaluate({ id, dataset: CASES, judge: "model:other" })).rejects.toThrow(
    /pinned to other/,
  );
});

describe("a patch", { timeout: 60_000 }, () => {
  async function withPatch(from, to) {
    const cwd = temporaryFolder({ "answer.txt": "41\n" });
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
        cwd,
        encoding: "utf8",
      }).trim();
    git("init", "-q", "-b", "main");
    git("add", ".");
    git("commit", "-qm", "Start");
    writeFileSync(join(cwd, "answer.txt"), "unsaved work\n");
    const ran = join(temporaryFolder(), "ran");
    const script = `fs.writeFileSync(${JSON.stringify(ran)}, ""); process.exit(fs.readFileSync("answer.txt", "utf8") === "42\\n" ? 0 : 1)`;
    const gate = await openGate({ settings: { judges: { tests: node(script) } } });
    const body = `--- a/answer.txt\n+++ b/answer.txt\n@@ -1 +1 @@\n-${from}\n+${to}`;
    const { id } = await gate.agent.lessonPropose({
      kind: "patch",
      title: "Correct the answer",
      body,
      preconditions: ON_LINUX,
    });
    const usersTree = () => [
      git("status", "--porcelain"),
      git("diff"),
      git("rev-parse", "HEAD"),
      git("worktree", "list"),
    ];
    return { ...gate, id, cwd, git, ran, usersTree };
  }

  test("is tested in a scratch worktree when a maintainer asks, and released as a branch", async () => {
    const { maintainer, agent, id, cwd, git, ran, usersTree } = await withPatch(41, 42);
    const before = usersTree();
    await expect(agent.lessonEvaluate({ id, cwd, judge: "tests" })).rejects.toMatchObject({
      code: "forbidden",
    });
    expect((await maintainer.lessonEvaluate({ id, cwd })).verdict).toBe("insufficient");
    expect(existsSync(ran)).toBe(false);
    expect((await maintainer.lessonEvaluate({ id, cwd, judge: "tests" })).verdict).toBe("passed");

    const { branch, checks } = await maintainer.lessonApprove({ id });
    expect(checks.rollback.verdict).toBe("passed");
    expect(git("show", `${branch.name}:answer.txt`)).toBe("42");
    await maintainer.lessonRollback({ id });
    expect(git("branch", "--list", "hardwon/*")).toBe("");
    expect(usersTree()).toEqual(before);
  });

  test.each([
    [41, 43, "judge_failed"],
    [40, 42, "patch_does_not_apply"],
  ])("from %i to %i fails with %s, and gets no branch", async (from, to, code) => {
    const { maintainer, id, cwd, git } = await withPatch(from, to);
    expect(await maintainer.lessonEvaluate({ id, cwd, judge: "tests" })).toMatchObject({
      verdict: "failed",
      findings: [{ code }],
    });
    await expect(maintainer.lessonApprove({ id, cwd })).rejects.toMatchObject({ code: "conflict" });
    expect(git("branch", "--list", "hardwon/*")).toBe("");
  });

  test("keeps its branch on rollback once someone has built on it", async () => {
    const { maintainer, id, cwd, git } = await withPatch(41, 42);
    const { branch } = await maintainer.lessonApprove({ id, cwd });
    git("branch", "-f", branch.name, git("commit-tree", "-p", branch.commit, "-m", "More", "HEAD^{tree}"));
    expect(await maintainer.lessonRollback({ id })).toMatchObject({
      status: "rolled_back",
      warnings: [{ code: "branch_kept" }],
    });
    expect(git("branch", "--list", branch.name)).toBe(branch.name);
  });
});
