import type { Exposure } from "../../core/records/exposure.ts";
import type { Proof, Tally } from "../../core/records/stored-lesson.ts";
import { freshHealth, recordUse } from "./demotion.ts";
import { freshTrial, recordTrialOutcome } from "./sequential-test.ts";

export type CountedOutcome = Pick<Exposure, "arm" | "randomised" | "outcome" | "followed" | "verified">;

export function freshTally(proof?: Proof): Tally {
  return { health: freshHealth(), trial: freshTrial(), verified_successes: 0, ...(proof && { proof }) };
}

/**
 * The tally after one session's outcome. A randomised session counts in the trial whether or not the lesson was
 * followed, since the holdout has no such choice. Health counts only uses: an ignored lesson has not failed.
 */
export function countOutcome(tally: Tally, counted: CountedOutcome, share: number): Tally {
  const { arm, randomised, outcome, followed, verified } = counted;
  if (outcome === null || outcome === "outage") return tally;
  const succeeded = outcome === "succeeded";
  const used = followed === true && (arm === "shown" || arm === "unoffered");
  const health = used ? recordUse(tally.health, succeeded, tally.proof) : tally.health;
  return {
    ...tally,
    // A trial's failures are weighed against its holdout, and must not weigh on the lesson again afterwards.
    health: randomised ? { ...health, strain: tally.health.strain } : health,
    trial: randomised
      ? recordTrialOutcome(tally.trial, { exposed: arm === "shown", succeeded, verified }, share)
      : tally.trial,
    verified_successes: tally.verified_successes + Number(used && succeeded && verified),
  };
}
