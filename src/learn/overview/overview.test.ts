import { expect, it } from "vitest";
import { EACH_DATABASE } from "../../../test/support/new-store.ts";
import { openMemory } from "../../../test/support/open-memory.ts";
import { unwrapped, wrapped } from "../../../test/support/precedents.ts";
import { fails, recordSessions, type ScriptedStep } from "../../../test/support/record-sessions.ts";
import type { Hardwon } from "../../index.ts";

const project = "shop";
const UNUSED = "store/a.go:3:6: func `old` is unused (unused)";

async function overviewAfter(memory: Hardwon, sessions: ScriptedStep[][]) {
  await recordSessions(memory, sessions);
  await memory.memoryConsolidate();
  return (await memory.projectOverview({ project })).projects[0];
}

it("counts a call once however many diagnostics it shows, and a repeat only after the first session", async () => {
  const both = fails("make lint", `${unwrapped("cart").output}\n${UNUSED}`);
  const overview = await overviewAfter(await openMemory(), [
    [unwrapped("cart"), both, both],
    [both],
    [fails("make lint", UNUSED)],
  ]);

  expect(overview).toMatchObject({ sessions: 3, failed_calls: 5, repeated_calls: 2, recurring: 2 });
  expect(overview.troubles).toMatchObject([
    { code: "unused", failed_calls: 4, sessions: 3 },
    { code: "wrapcheck", failed_calls: 4, sessions: 2 },
  ]);
  expect(overview.periods).toEqual([{ from: "2025-01-01", sessions: 3, failed_calls: 5, repeated_calls: 2 }]);
  expect(overview.unanswered).toHaveLength(2);
});

it("counts a lint as one trouble, also where a filter cut its rule off", async () => {
  const message = "error: unneeded `return` statement";
  const whole = `${message}\n --> src/a.rs:3:5\n  = note: \`-D clippy::needless-return\` implied`;
  const sifted = fails("cargo clippy 2>&1 | grep ^error", `${message}\nerror: could not compile \`shop\``);
  const overview = await overviewAfter(await openMemory(), [[fails("cargo clippy", whole)], [sifted]]);
  expect(overview.troubles).toMatchObject([{ code: expect.stringContaining("needless"), sessions: 2 }]);
});

it.each(EACH_DATABASE)("says what an agent is given, and how that went, on %s", async (_, newDatabase) => {
  const memory = await openMemory({ db: await newDatabase() });
  const before = await overviewAfter(memory, [wrapped("cart"), [unwrapped("tax")]]);
  const ask = { project, session_id: "now", moment: "after_call", ...unwrapped("invoice") } as const;
  const { text } = await memory.advise(ask);
  const [{ answer, precedent }] = before.troubles;
  expect(answer).toBe("precedent");
  expect(text).toContain(precedent.text);
  expect(before).toMatchObject({ unanswered: [], precedents: { fixes: 1, offered: 0 } });

  const steps = wrapped("invoice");
  await memory.trajectoryRecord({ project, session_id: "now", task: "Lint", steps, outcome: "unknown" });
  const after = await overviewAfter(memory, []);
  expect(after.precedents).toMatchObject({ offered: 1, retried: 1, worked: 1 });
  expect(after.troubles).toMatchObject([
    { answer: "lesson", lesson: { title: expect.stringContaining("%w") } },
  ]);
  expect(after.periods.length).toBeLessThanOrEqual(60);
  expect(after.troubles[0].by_period.at(-1)).toBe(1);
});

it("calls no error answered whose fix agents are not given", async () => {
  const memory = await openMemory({ policy: "team" });
  const { unanswered } = await overviewAfter(memory, [wrapped("cart"), [unwrapped("tax")]]);
  expect(unanswered).toMatchObject([{ answer: "off", precedent: null }]);

  await memory.precedentEnable({ project });
  expect((await overviewAfter(memory, [])).unanswered).toEqual([]);
  await memory.precedentWithdraw({ project, all: true });
  expect((await overviewAfter(memory, [])).unanswered).toMatchObject([{ answer: "none" }]);
});

it("counts the sessions that hit a convention's error before its release", async () => {
  const memory = await openMemory();
  await overviewAfter(memory, [wrapped("cart"), wrapped("tax"), [unwrapped("invoice")]]);
  expect((await memory.lessonEffects()).lessons).toMatchObject([{ failures_before: 3, failures_since: 0 }]);
});

it("keeps projects apart, and puts the one with the most repeats first", async () => {
  const memory = await openMemory();
  await recordSessions(memory, [wrapped("a")], { project: "blog" });
  await overviewAfter(memory, [wrapped("cart"), wrapped("tax")]);
  expect((await memory.projectOverview()).projects).toMatchObject([
    { project: "shop", failed_calls: 2, repeated_calls: 1 },
    { project: "blog", failed_calls: 1, repeated_calls: 0, troubles: [] },
  ]);
});
