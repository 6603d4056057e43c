import { describe, expect, test } from "vitest";
import { derivedDraft, ON_DOM, openGate } from "../../../test/support/lessons.ts";
import { DAY } from "../../core/clock.ts";
import { narrowing } from "../../learn/learners/narrowing/narrowing.ts";
import { runLearner } from "../../learn/run-learner.ts";
import { flagLostEvidence } from "../lifecycle/flag-lost-evidence.ts";
import { reportContradiction } from "../outcomes/counter-evidence.ts";
import { propose } from "./propose.ts";

async function openRules(options) {
  const gate = await openGate(options);
  const derive = async (sessions, content = {}, draft = {}) =>
    propose(gate.context, { ...(await derivedDraft(gate, [...sessions], content)), ...draft });
  return { ...gate, derive };
}

describe("what the rules derive", () => {
  test("enters its canary by itself, once", async () => {
    const { derive } = await openRules();
    expect(await derive("ab")).toMatchObject({ created: true, lesson: { status: "canary" } });
    expect(await derive("abc")).toMatchObject({
      created: false,
      lesson: { version: 1, evidence: ["a", "b", "c"] },
    });
    expect(await derive("abc", { steps: ["Better"] })).toMatchObject({
      created: true,
      lesson: { version: 2, status: "canary" },
    });
  });

  test.each([
    ["the policy is team", { policy: "team" }, {}, {}],
    ["it is shared", {}, {}, { project_id: null }],
    ["it is a rule", {}, { kind: "rule" }, {}],
    ["a model drafted it", {}, {}, { origin: "model" }],
    ["it has no evidence", {}, {}, { sources: [] }],
    ["it misses its own cases", {}, { title: "Free some disk", symptom: "disk quota exceeded" }, {}],
  ])("waits when %s", async (_why, options, content, draft) => {
    const { derive } = await openRules(options);
    expect((await derive("ab", content, draft)).lesson.status).toBe("candidate");
  });

  test("isn't proposed again after a rejection without new evidence, and then waits", async () => {
    const { derive, maintainer } = await openRules();
    const { lesson } = await derive("ab", {}, { origin: "model" });
    await maintainer.lessonReject({ id: lesson.id });
    expect(await derive("ab", { steps: ["Reworded"] })).toMatchObject({
      created: false,
      lesson: { status: "rejected" },
    });
    expect(await derive("abc")).toMatchObject({ created: true, lesson: { status: "candidate" } });
  });

  test("doesn't undo a rollback", async () => {
    const { derive, maintainer } = await openRules();
    await maintainer.lessonRollback({ id: (await derive("ab")).lesson.id });
    expect((await derive("abc")).lesson.status).toBe("rolled_back");
    expect((await derive("abc", { steps: ["Reworded"] })).lesson.status).toBe("candidate");
  });

  test("doesn't undo a person's edit, which gets the new evidence", async () => {
    const { derive, maintainer } = await openRules();
    const { id } = (await derive("ab")).lesson;
    await maintainer.lessonEdit({ id, steps: ["In plain words"] });
    await maintainer.lessonApprove({ id });
    expect((await derive("abc")).created).toBe(false);
    expect((await maintainer.playbookRecall(ON_DOM)).applicable).toMatchObject([
      { steps: ["In plain words"], evidence: ["a", "b", "c"] },
    ]);
  });

  test("as a fact, succeeds by being stated again", async () => {
    const { derive } = await openRules();
    await derive("ab", { kind: "fact", title: "The element is in a shadow root" });
    expect(
      (await derive("abcdefg", { kind: "fact", title: "The element is in a shadow root" })).lesson.status,
    ).toBe("active");
  });
});

describe("a taboo from a passing cause", () => {
  const PASSING = { kind: "taboo", lifetime_ms: 2 * DAY };
  const daysLeft = ({ expires_at, released_at }) => (Date.parse(expires_at) - Date.parse(released_at)) / DAY;

  test("lapses, and returns for twice as long each time that it proves true again", async () => {
    const { derive, maintainer, passDays } = await openRules();
    const { id } = (await derive("ab", PASSING)).lesson;
    passDays(2);
    expect((await maintainer.lessonGet({ id })).status).toBe("expired");
    expect((await derive("ab", PASSING)).lesson.status).toBe("expired");
    expect(daysLeft((await derive("abc", PASSING)).lesson)).toBe(4);
    passDays(4);
    expect(daysLeft((await derive("abcd", PASSING)).lesson)).toBe(8);
  });

  test("has a clock that starts at its release", async () => {
    const { derive, maintainer, passDays } = await openRules({ policy: "team" });
    const { id } = (await derive("ab", PASSING)).lesson;
    passDays(10);
    await maintainer.lessonApprove({ id });
    passDays(1);
    expect((await maintainer.lessonGet({ id })).status).toBe("canary");
  });

  test("ends when the call works, and an old success doesn't end its renewal", async () => {
    const { derive, maintainer, context } = await openRules();
    const { id } = (await derive("ab", PASSING)).lesson;
    await reportContradiction(context, id, { session_id: "worked" });
    expect((await maintainer.lessonGet({ id })).status).toBe("expired");
    expect(daysLeft((await derive("abc", PASSING)).lesson)).toBe(2);
    await reportContradiction(context, id, { session_id: "worked" });
    expect((await maintainer.lessonGet({ id })).status).toBe("canary");
  });

  test("is not released again on an agent's word", async () => {
    const { derive, passDays } = await openRules();
    await derive("ab", PASSING);
    passDays(2);
    expect((await derive("abc", PASSING, { origin: "model" })).lesson.status).toBe("candidate");
  });
});

test("a lasting taboo is demoted by successes of its call", async () => {
  const { derive, maintainer, context } = await openRules();
  const { id } = (await derive("ab", { kind: "taboo" })).lesson;
  for (const session_id of "wxyz") await reportContradiction(context, id, { session_id });
  expect((await maintainer.lessonGet({ id })).status).toBe("demoted");
});

test("retracting a source flags the lessons that rest on it", async () => {
  const { derive, maintainer, context } = await openRules();
  const { id } = (await derive("ab")).lesson;
  await derive("c", { title: "Unrelated" }, { key: "other" });
  const memories = await context.store.memories.list({ session_id: "a" });
  expect(
    await flagLostEvidence(
      context,
      [],
      memories.map((memory) => memory.id),
    ),
  ).toEqual([id]);
  expect((await maintainer.reviewQueue()).flagged).toMatchObject([
    { id, evidence: ["b"], flags: [{ code: "evidence_lost" }] },
  ]);
});

test("deviations that share a fact propose a narrower version, which waits and is proposed once", async () => {
  const { derive, maintainer, context } = await openRules();
  const { id, project_id } = (await derive("ab")).lesson;
  const use = (session_id, outcome, os) =>
    maintainer.playbookSave({ id, session_id, outcome, environment: { renderer: "dom", os } });
  for (const session of "pq") await use(session, "succeeded", "linux");
  for (const session of "xyz") await use(session, "deviated", "windows");

  const narrow = () => runLearner(context, narrowing, { projects: [project_id] });
  const [{ lesson }] = await narrow();
  expect(lesson).toMatchObject({ version: 2, status: "candidate" });
  expect(lesson.preconditions.must_not).toContain("os = windows");
  expect(await narrow()).toEqual([]);
  expect(await derive("abc")).toMatchObject({ created: false, lesson: { version: 1 } });
});
