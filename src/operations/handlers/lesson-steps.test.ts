import { expect, test } from "vitest";
import { active, canary, ON_DOM, openGate, recordFailure, XPATH } from "../../../test/support/lessons.ts";

const CONFLICT = { code: "conflict" };
const STEPS = ["lesson_approve", "lesson_promote", "lesson_reject", "lesson_rollback", "lesson_restore"];

test("only a maintainer takes a step, and only in order", async () => {
  const { maintainer, agent } = await openGate();
  const { id } = await agent.playbookSave(XPATH);
  for (const step of STEPS)
    await expect(agent.call(step, { id })).rejects.toMatchObject({ code: "forbidden" });
  await expect(maintainer.lessonPromote({ id, force: true, reason: "hurry" })).rejects.toMatchObject(
    CONFLICT,
  );
  await expect(maintainer.lessonRollback({ id })).rejects.toMatchObject(CONFLICT);
  await expect(maintainer.lessonRestore({ id })).rejects.toMatchObject(CONFLICT);
  await maintainer.lessonApprove({ id });
  await expect(maintainer.lessonApprove({ id })).rejects.toMatchObject(CONFLICT);
  await expect(maintainer.lessonReject({ id })).rejects.toMatchObject(CONFLICT);
  await expect(maintainer.lessonApprove({ id: "les_0" })).rejects.toMatchObject({ code: "not_found" });
});

test("promoting takes an exposure, or force with a reason, and is shown as not proven", async () => {
  const { maintainer } = await openGate();
  const { id } = await canary(maintainer);
  await expect(maintainer.lessonPromote({ id })).rejects.toMatchObject(CONFLICT);
  await expect(maintainer.lessonPromote({ id, force: true })).rejects.toThrow(/reason: required/);
  await maintainer.playbookRecall(ON_DOM);
  expect(await maintainer.lessonPromote({ id })).toMatchObject({
    proven: false,
    next_step: "Active: approved, not proven.",
  });
});

test("approval binds to the content hash", async () => {
  const { maintainer, agent } = await openGate();
  const { id, content_hash } = await agent.playbookSave(XPATH);
  const edited = await agent.playbookSave({ id, steps: ["Something else"] });
  await expect(maintainer.lessonApprove({ id, content_hash })).rejects.toMatchObject(CONFLICT);
  await expect(maintainer.lessonApprove({ id, content_hash: "0" })).rejects.toMatchObject(CONFLICT);
  expect(await maintainer.lessonApprove({ id, content_hash: edited.content_hash })).toMatchObject({
    version: 2,
  });
  expect((await maintainer.lessonGet({ id, version: 1 })).steps).toEqual(XPATH.steps);
});

test("a failed evaluation blocks approval, and none at all is approved on the record", async () => {
  const { maintainer } = await openGate();
  await recordFailure(maintainer, "s1", "Error: disk quota exceeded");
  const failed = await maintainer.playbookSave({ ...XPATH, title: "Try an XPath", evidence: ["s1"] });
  expect(failed).toMatchObject({ status: "candidate", checks: { evaluation: { verdict: "failed" } } });
  await expect(maintainer.lessonApprove({ id: failed.id })).rejects.toMatchObject(CONFLICT);

  const { events } = await maintainer.auditLog({ id: (await canary(maintainer)).id });
  expect(events.map(({ action }) => action)).toEqual([
    "lesson_proposed",
    "lesson_checked",
    "lesson_approved",
  ]);
  expect(events[2].payload).toMatchObject({ evaluation: "insufficient" });
});

test.each([
  ["canary", canary],
  ["active", active],
])("rolling back a %s version brings back the one before, and lists who saw it", async (_status, release) => {
  const { maintainer } = await openGate();
  const { id } = await active(maintainer);
  const serving = async (session_id) =>
    (await maintainer.playbookRecall({ ...ON_DOM, session_id })).applicable;
  await serving("before");
  await release(maintainer, { id, steps: ["A worse way"] });
  expect(await serving("during")).toMatchObject([{ version: 2 }]);
  expect(await maintainer.lessonRollback({ id })).toMatchObject({
    version: 2,
    status: "rolled_back",
    exposed_sessions: ["during"],
  });
  expect(await serving("after")).toMatchObject([{ version: 1, status: "active" }]);
});

test("a version that was demoted and restored still gives way to the one before on rollback", async () => {
  const { maintainer } = await openGate();
  const { id } = await active(maintainer);
  await active(maintainer, { id, steps: ["A worse way"] });
  for (const session_id of "abcd") await maintainer.playbookSave({ id, outcome: "deviated", session_id });
  await maintainer.lessonRestore({ id });
  await maintainer.lessonRollback({ id });
  expect((await maintainer.playbookRecall(ON_DOM)).applicable).toMatchObject([{ version: 1 }]);
});

test("approving one of two edits puts the other out of date", async () => {
  const { maintainer, agent } = await openGate();
  const { id } = await active(maintainer);
  await active(maintainer, { id, steps: ["Second wording"] });
  const first = await agent.playbookSave({ id, steps: ["One edit"] });
  const second = await agent.playbookSave({ id, steps: ["Another edit"] });
  expect([first.based_on, second.based_on]).toEqual([2, 2]);
  await maintainer.lessonApprove({ id, content_hash: first.content_hash });
  await expect(maintainer.lessonApprove({ id, content_hash: second.content_hash })).rejects.toThrow(
    /out of date/,
  );
  expect((await maintainer.lessonGet({ id })).flags).toMatchObject([{ code: "out_of_date" }]);
});

test("a maintainer's edit replaces a candidate, and keeps what it leaves out", async () => {
  const { maintainer, agent } = await openGate();
  const { id } = await agent.playbookSave(XPATH);
  const edited = await maintainer.lessonEdit({ id, title: "Locate by XPath" });
  expect(edited).toMatchObject({ version: 2, status: "candidate", origin: "person", steps: XPATH.steps });
  expect((await maintainer.lessonList({ status: "candidate" })).lessons).toMatchObject([{ version: 2 }]);
});

test("rejecting an agent's edits returns the candidate that they replaced", async () => {
  const { maintainer, agent } = await openGate();
  const { id } = await maintainer.playbookSave(XPATH);
  await agent.playbookSave({ id, steps: ["Nonsense"] });
  await agent.playbookSave({ id, steps: ["More nonsense"] });
  await maintainer.lessonReject({ id });
  expect(await maintainer.lessonApprove({ id })).toMatchObject({ version: 1, steps: XPATH.steps });
});

test("under team, a named person approves their own proposal only with an audited override", async () => {
  const { as, maintainer } = await openGate({ policy: "team" });
  const [proposer, colleague] = [as("maintainer", "first"), as("maintainer", "second")];
  const { id } = await proposer.playbookSave(XPATH);
  await expect(proposer.lessonApprove({ id })).rejects.toMatchObject({ code: "forbidden" });
  await expect(proposer.lessonApprove({ id, override: true })).rejects.toThrow(/reason: required/);
  await proposer.lessonApprove({ id, override: true, reason: "alone on call" });
  expect((await maintainer.auditLog({ id })).events.at(-1).payload).toMatchObject({
    override: true,
    reason: "alone on call",
  });

  const other = await proposer.playbookSave({ ...XPATH, title: "Another" });
  expect((await colleague.lessonApprove({ id: other.id })).status).toBe("canary");
});

test("of two approvals at once, one wins", async () => {
  const { maintainer } = await openGate();
  const { id } = await maintainer.playbookSave(XPATH);
  const results = await Promise.allSettled([
    maintainer.lessonApprove({ id }),
    maintainer.lessonApprove({ id }),
  ]);
  expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
});
