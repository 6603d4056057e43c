import { expect, test } from "vitest";
import { decide } from "./decide.ts";
import { freshTrial, recordTrialOutcome, trialVerdict } from "./sequential-test.ts";
import { countOutcome, freshTally } from "./tally.ts";

const SETTINGS = { policy: "team", min_success_rate: 0.4 };

function firstDemotion(outcomes, proof) {
  let tally = freshTally(proof);
  return [...outcomes].findIndex((sign) => {
    const outcome = sign === "+" ? "succeeded" : "deviated";
    tally = countOutcome(
      tally,
      { arm: "shown", randomised: false, outcome, followed: true, verified: true },
      0.5,
    );
    return decide("active", tally, SETTINGS)?.step === "demote";
  });
}

test("real help on a hard task survives if it was proven against a holdout", () => {
  const oneInThree = "--+".repeat(60);
  expect(firstDemotion(oneInThree)).toBe(7);
  expect(firstDemotion(oneInThree, { exposed: 0.35, held_out: 0.1 })).toBe(-1);
});

test("a proven lesson is demoted when its log-likelihood counter reaches 6.8", () => {
  // Each deviation adds ln(0.4 / 0.15) = 0.981, and each success takes off ln(0.85 / 0.6) = 0.348.
  const proof = { exposed: 0.85, held_out: 0.6 };
  expect(firstDemotion("+++-------", proof)).toBe(9);
  expect(firstDemotion("------+--", proof)).toBe(8);
});

test("the sequential test bets 0.6 of each surprise", () => {
  const first = recordTrialOutcome(freshTrial(), { exposed: true, succeeded: true, verified: true }, 0.5);
  expect([first.good, first.bad]).toEqual([1.3, 0.7]);
  const second = recordTrialOutcome(first, { exposed: false, succeeded: false, verified: true }, 0.5);
  expect(second.good).toBeCloseTo(1.3 * (1 + 0.6 * (2 / 3)));
});

test.each([0.1, 0.5, 0.9])("its bet is fair on a useless lesson at a share of %d", (share) => {
  const after = (exposed) =>
    recordTrialOutcome(freshTrial(), { exposed, succeeded: true, verified: true }, share).good;
  expect(share * after(true) + (1 - share) * after(false)).toBeCloseTo(1);
});

test("it promotes nothing while the holdout has not reported", () => {
  let trial = freshTrial();
  for (let use = 0; use < 600; use++)
    trial = recordTrialOutcome(trial, { exposed: true, succeeded: true, verified: true }, 0.5);
  expect(trial.good).toBeGreaterThan(20);
  expect(trialVerdict(trial)).toBe("undecided");
});
