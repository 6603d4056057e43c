import type { ArmCount, Proof, Trial } from "../../core/records/stored-lesson.ts";

const STAKE = 0.6;
const PROMOTE_AT = 20;
const ROLL_BACK_AT = 5;
export const LONGEST_TRIAL = 300;

export interface TrialOutcome {
  exposed: boolean;
  succeeded: boolean;
  verified: boolean;
}

export function freshTrial(): Trial {
  return { exposed: { wins: 0, uses: 0 }, held_out: { wins: 0, uses: 0 }, good: 1, bad: 1 };
}

/**
 * Bets on one session's outcome. If the lesson makes no difference each bet is fair, so `good` ever reaches 20
 * with a chance of at most 1 in 20, however often one looks. Each arm is weighted by the other's `share`, which
 * keeps the bet fair when the arms are unequal. An unverified outcome can only ever count against the lesson.
 */
export function recordTrialOutcome(trial: Trial, outcome: TrialOutcome, share: number): Trial {
  const arm = outcome.exposed ? "exposed" : "held_out";
  const weight = (outcome.exposed ? 1 - share : -share) / Math.max(share, 1 - share);
  const surprise = weight * (Number(outcome.succeeded) - rateOf(pooled(trial)));
  return {
    ...trial,
    [arm]: { wins: trial[arm].wins + Number(outcome.succeeded), uses: trial[arm].uses + 1 },
    good: outcome.verified ? trial.good * (1 + STAKE * surprise) : trial.good,
    bad: trial.bad * (1 - STAKE * surprise),
  };
}

export function trialVerdict(trial: Trial): "helps" | "harms" | "undecided" | "running" {
  if (trial.bad >= ROLL_BACK_AT) return "harms";
  if (trial.good >= PROMOTE_AT && proofOf(trial)) return "helps";
  return pooled(trial).uses >= LONGEST_TRIAL ? "undecided" : "running";
}

/** The two rates, if the exposed sessions did better than a holdout that has reported. */
export function proofOf(trial: Trial): Proof | undefined {
  const proof = { exposed: rateOf(trial.exposed), held_out: rateOf(trial.held_out) };
  return trial.held_out.uses > 0 && proof.exposed > proof.held_out ? proof : undefined;
}

function pooled({ exposed, held_out }: Trial): ArmCount {
  return { wins: exposed.wins + held_out.wins, uses: exposed.uses + held_out.uses };
}

function rateOf({ wins, uses }: ArmCount): number {
  return (wins + 1) / (uses + 2);
}
