import { expect, test } from "vitest";
import { asFollowed, byFact, byPeriod, tally } from "../../console/src/lessons/tally-outcomes.ts";
import { readFacts, writeFacts } from "../../console/src/parts/environment-text.ts";

const use = (outcome: string | null, more = {}) => ({
  outcome,
  followed: true,
  at: "2026-01-01T00:00:00Z",
  environment: {},
  ...more,
});

test("a lesson that was ignored, or met an outage, has not failed", () => {
  const uses = [
    use("succeeded"),
    use("deviated"),
    use("deviated", { followed: false }),
    use("outage"),
    use(null),
  ];
  expect(tally(uses.map(asFollowed))).toEqual({ succeeded: 1, deviated: 1, undecided: 3 });
});

test("periods are days on the reader's clock, or weeks once there would be too many, and hold every use", () => {
  const uses = [1, 2, 2, 10].map((day) => use("succeeded", { at: new Date(2026, 0, day, 23).toISOString() }));
  const { periods } = byPeriod(uses, 12);
  expect(periods.map(({ succeeded }) => succeeded)).toEqual([1, 2, 0, 0, 0, 0, 0, 0, 0, 1]);
  expect(periods[0].from).toBe(new Date(2026, 0, 1).getTime());

  const weeks = byPeriod(uses, 4);
  expect(weeks.length).toBe(7 * 24 * 3600_000);
  expect(weeks.periods.reduce((sum, { succeeded }) => sum + succeeded, 0)).toBe(4);
  expect(byPeriod(uses.slice(0, 1), 6).periods.map(({ succeeded }) => succeeded)).toEqual([0, 0, 1]);
});

test("the fact that explains the failures comes before one that is merely different every time", () => {
  const uses = [18, 18, 18, 19, 19, 19].map((react, branch) =>
    use(react === 18 ? "succeeded" : "deviated", { environment: { os: "linux", branch, react } }),
  );
  expect(byFact(uses).map(({ key }) => key)).toEqual(["react", "branch", "os"]);
});

test("an environment survives being edited as text", () => {
  const environment = { "runtime.python": "3.10", lang: ["go", "python"], ci: false, "dep.*": null };
  expect(readFacts(`${writeFacts(environment)}\nos =\nlinux`)).toEqual({ environment, unread: ["linux"] });
});
