import { describe, expect, test } from "vitest";
import { active, canary, ON_DOM, openGate, XPATH } from "../../../test/support/lessons.ts";

/** Writes back one outcome in each new session: + is a success and - a deviation. Returns each standing. */
async function report(caller, id, outcomes, prefix = "s") {
  const standings = [];
  for (const [index, sign] of [...outcomes].entries()) {
    const outcome = sign === "+" ? "succeeded" : "deviated";
    standings.push(await caller.playbookSave({ id, outcome, session_id: `${prefix}${index}` }));
  }
  return standings;
}

describe("under solo", () => {
  test("five verified successes in distinct sessions promote a canary", async () => {
    const { maintainer } = await openGate();
    const { id } = await canary(maintainer);
    for (let repeat = 0; repeat < 6; repeat++)
      await maintainer.playbookSave({ id, outcome: "succeeded", session_id: "s0" });
    expect(await maintainer.lessonGet({ id })).toMatchObject({ status: "canary", uses: 1 });
    const standings = await report(maintainer, id, "+++++");
    expect(standings.map(({ status }) => status).slice(3)).toEqual(["canary", "active"]);
    expect((await maintainer.lessonGet({ id })).proven).toBe(true);
  });

  test("outcomes never make a shared lesson active, but a maintainer then promotes it as proven", async () => {
    const { maintainer } = await openGate();
    const { id } = await maintainer.lessonShare({ id: (await canary(maintainer)).id });
    await maintainer.lessonApprove({ id });
    expect((await report(maintainer, id, "++++++")).at(-1).status).toBe("canary");
    expect((await maintainer.reviewQueue()).flagged).toMatchObject([{ id, flags: [{ code: "ready" }] }]);
    expect(await maintainer.lessonPromote({ id })).toMatchObject({ status: "active", proven: true });
  });

  test("twenty sessions with no verified success send a canary back, but look-ups with no session don't", async () => {
    const { maintainer, agent } = await openGate();
    const { id } = await canary(maintainer);
    for (let session = 1; session <= 20; session++) {
      await agent.playbookRecall(ON_DOM);
      expect((await agent.playbookRecall({ ...ON_DOM, session_id: `s${session}` })).applicable).toHaveLength(
        1,
      );
    }
    expect(await agent.playbookRecall(ON_DOM)).toMatchObject({ applicable: [], pending: [{ id }] });
  });

  test.each([
    ["deviations lead by 4", "+-----"],
    ["the counter reaches 8", `${"+".repeat(30)}${"-".repeat(8)}`],
    ["the last uses fall below the least rate", "++--+-+-+-", 0.6],
  ])("it is demoted when %s, and not before", async (_rule, outcomes, min_success_rate = 0.4) => {
    const { maintainer } = await openGate({ settings: { min_success_rate } });
    const { id } = await active(maintainer);
    const standings = await report(maintainer, id, outcomes);
    expect(standings.findIndex(({ should_demote }) => should_demote)).toBe(outcomes.length - 1);
    expect(await maintainer.playbookRecall(ON_DOM)).toMatchObject({ applicable: [], blocked_by: [] });
    expect(await maintainer.lessonRestore({ id })).toMatchObject({ status: "canary", uses: 0 });
    expect((await maintainer.playbookRecall(ON_DOM)).applicable).toHaveLength(1);
  });

  test("a session counts once, with its last outcome", async () => {
    const { maintainer } = await openGate();
    const { id } = await active(maintainer);
    await report(maintainer, id, "---");
    expect((await report(maintainer, id, "++")).at(-1)).toMatchObject({ uses: 3, success_rate: 2 / 3 });
  });

  test("a lesson that was ignored, or met an outage, has not failed", async () => {
    const { maintainer } = await openGate();
    const { id } = await canary(maintainer);
    for (const excuse of [{ followed: false }, { followed: [] }, { outcome: "outage" }]) {
      const { receipt } = await maintainer.playbookRecall(ON_DOM);
      await maintainer.outcomeReport({ receipt, outcome: "failed", ...excuse });
    }
    expect(await maintainer.lessonGet({ id })).toMatchObject({ status: "canary", uses: 0 });
  });

  test("an outcome from before a restore doesn't count after it", async () => {
    const { maintainer } = await openGate();
    const { id } = await canary(maintainer);
    const { receipt } = await maintainer.playbookRecall(ON_DOM);
    await maintainer.lessonRollback({ id });
    await maintainer.lessonRestore({ id });
    expect((await maintainer.outcomeReport({ receipt, outcome: "failed" })).lessons).toEqual([]);
  });
});

describe("an agent's own report", () => {
  test("counts for nothing without an exposure, or on one that has an outcome", async () => {
    const { maintainer, agent } = await openGate();
    const { id } = await canary(maintainer);
    expect((await report(agent, id, "------")).at(-1)).toMatchObject({
      uses: 0,
      warnings: [{ code: "outcome_not_counted" }],
    });
    await agent.playbookRecall({ ...ON_DOM, session_id: "judged" });
    await maintainer.outcomeReport({ session_id: "judged", outcome: "failed" });
    expect(await agent.playbookSave({ id, outcome: "succeeded", session_id: "judged" })).toMatchObject({
      uses: 1,
      success_rate: 0,
    });
  });

  test.each([
    ["succeeded", "canary"],
    ["deviated", "demoted"],
  ])("of %s, many times over, leaves it %s", async (outcome, status) => {
    const { maintainer, agent } = await openGate();
    const { id } = await canary(maintainer);
    for (let session = 0; session < 8; session++) {
      await agent.playbookRecall(ON_DOM);
      await agent.playbookSave({ id, outcome, ...(session % 2 && { session_id: `s${session}` }) });
    }
    expect(await maintainer.lessonGet({ id })).toMatchObject({ status, uses: status === "canary" ? 8 : 4 });
  });

  test("of two deviations withholds the playbook for the rest of that session only", async () => {
    const { maintainer, agent } = await openGate();
    const { id } = await active(maintainer);
    for (let attempt = 0; attempt < 2; attempt++) {
      expect((await agent.playbookRecall({ ...ON_DOM, session_id: "stuck" })).applicable).toHaveLength(1);
      await agent.playbookSave({ id, outcome: "deviated", session_id: "stuck" });
    }
    expect(await agent.playbookRecall({ ...ON_DOM, session_id: "stuck" })).toMatchObject({
      applicable: [],
      blocked_by: [{ id, reason: "withheld", actual: 2 }],
    });
    expect((await agent.playbookRecall({ ...ON_DOM, session_id: "next" })).applicable).toHaveLength(1);
  });
});

describe("under team", () => {
  /** Runs sessions until the canary is decided. `works` says how each ends, given whether it saw the lesson. */
  async function trial(gate, reporter, id, works, sessions = 320) {
    for (let session = 0; session < sessions; session++) {
      const { applicable, receipt } = await reporter.playbookRecall({ ...ON_DOM, session_id: `t${session}` });
      const outcome = works(applicable.length > 0) ? "succeeded" : "failed";
      const { lessons } = await reporter.outcomeReport({ receipt, outcome });
      if (lessons[0].status !== "canary") break;
    }
    return gate.maintainer.lessonGet({ id });
  }

  test.each([
    ["helps", "maintainer", (exposed) => exposed, { status: "active", proven: true }],
    ["harms", "maintainer", (exposed) => !exposed, { status: "rolled_back" }],
    ["harms", "agent", (exposed) => !exposed, { status: "rolled_back" }],
    ["helps", "agent", (exposed) => exposed, { status: "canary", flags: [{ code: "undecided" }] }],
  ])(
    "a lesson that %s, as the %s reports it",
    { timeout: 60_000 },
    async (_effect, role, works, expected) => {
      const gate = await openGate({ policy: "team" });
      const { id } = await canary(gate.maintainer);
      expect(await trial(gate, gate.as(role), id, works)).toMatchObject(expected);
    },
  );

  test("the demotion rules rest during the canary", async () => {
    const { maintainer } = await openGate({ policy: "team" });
    const { id } = await canary(maintainer);
    expect((await report(maintainer, id, "-".repeat(12))).at(-1)).toMatchObject({
      status: "canary",
      should_demote: false,
    });
  });

  test("held-out sessions keep the previous version, always the same ones, and count as its control", async () => {
    const { maintainer, context } = await openGate({ policy: "team" });
    const { id } = await active(maintainer);
    await canary(maintainer, { id, steps: [...XPATH.steps, "Wait for it"] });
    const versionIn = async (session_id) =>
      (await maintainer.playbookRecall({ ...ON_DOM, session_id })).applicable.map((each) => each.version);
    const sessions = Array.from({ length: 40 }, (_, index) => `s${index}`);
    const seen = await Promise.all(sessions.map(versionIn));
    expect(new Set(seen.map(String))).toEqual(new Set(["1", "2"]));
    expect(await Promise.all(sessions.map(versionIn))).toEqual(seen);

    const session_id = sessions[seen.map(String).indexOf("1")];
    expect(await maintainer.playbookSave({ id, outcome: "succeeded", session_id })).toMatchObject({
      version: 1,
      uses: 1,
    });
    expect((await context.store.lessons.get(id, 2)).tally.trial.held_out).toEqual({ wins: 1, uses: 1 });
  });
});

test("a report that names nothing known is refused", async () => {
  const { maintainer } = await openGate();
  await expect(maintainer.outcomeReport({ outcome: "failed" })).rejects.toMatchObject({
    code: "invalid_input",
  });
  await expect(maintainer.outcomeReport({ receipt: "rcp_0", outcome: "failed" })).rejects.toMatchObject({
    code: "not_found",
  });
  await expect(maintainer.playbookSave({ outcome: "deviated" })).rejects.toThrow(/id: required/);
});
