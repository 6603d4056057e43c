import type { Health, Proof } from "../../core/records/stored-lesson.ts";

const LEAD_LIMIT = 4;
const STRAIN_LIMIT = 8;
const PROVEN_STRAIN_LIMIT = 6.8;
const WINDOW = 30;
const SHORTEST_WINDOW = 10;

export function freshHealth(): Health {
  return { successes: 0, deviations: 0, strain: 0, recent: [] };
}

/** The health after one more use. */
export function recordUse(health: Health, succeeded: boolean, proof?: Proof): Health {
  return {
    successes: health.successes + Number(succeeded),
    deviations: health.deviations + Number(!succeeded),
    strain: Math.max(0, health.strain + strainOf(succeeded, proof)),
    recent: [...health.recent.slice(1 - WINDOW), succeeded],
  };
}

/**
 * Why the lesson should stop being offered, if it should. One that was proven against a holdout is asked
 * only whether it now does no better than the holdout did, since real help on a hard task may still mostly fail.
 */
export function reasonToDemote(health: Health, minSuccessRate: number, proof?: Proof): string | undefined {
  const { successes, deviations, strain, recent } = health;
  if (proof) {
    return strain >= PROVEN_STRAIN_LIMIT ? "it now does no better than its holdout did" : undefined;
  }
  if (deviations - successes >= LEAD_LIMIT) return `deviations lead successes ${deviations} to ${successes}`;
  if (strain >= STRAIN_LIMIT) return `its latest deviations outnumber successes by ${STRAIN_LIMIT}`;
  const wins = recent.filter(Boolean).length;
  if (recent.length >= SHORTEST_WINDOW && wins / recent.length < minSuccessRate) {
    return `only ${wins} of its last ${recent.length} uses succeeded`;
  }
  return undefined;
}

/** With a proof, this is the log-likelihood ratio of the holdout's rate to the proven one. */
function strainOf(succeeded: boolean, proof: Proof | undefined): number {
  if (!proof) return succeeded ? -1 : 1;
  const { exposed, held_out } = proof;
  return Math.log(succeeded ? held_out / exposed : (1 - held_out) / (1 - exposed));
}
