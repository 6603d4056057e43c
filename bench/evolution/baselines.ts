import type { CanaryEnd, Session } from "./simulate.ts";

const FLOOR = 0.5;
const LEAST_USES = 10;
const CRITICAL_Z = 1.645;
const LEAST_PER_ARM = 5;

/** The use at which a lesson's lifetime success rate first falls below a half, after ten uses at least. */
export function demotedByAverage(outcomes: readonly boolean[]): number | undefined {
  let wins = 0;
  for (const [index, succeeded] of outcomes.entries()) {
    wins += Number(succeeded);
    if (index + 1 >= LEAST_USES && wins / (index + 1) < FLOOR) return index + 1;
  }
  return undefined;
}

/** A one-sided z-test at 5% in each direction, repeated after every session. */
export function canaryEndByZTest(sessions: readonly Session[]): CanaryEnd {
  const [shown, held] = [
    { wins: 0, uses: 0 },
    { wins: 0, uses: 0 },
  ];
  for (const { exposed, succeeded } of sessions) {
    const arm = exposed ? shown : held;
    arm.wins += Number(succeeded);
    arm.uses += 1;
    if (Math.min(shown.uses, held.uses) < LEAST_PER_ARM) continue;
    const pooled = (shown.wins + held.wins) / (shown.uses + held.uses);
    const error = Math.sqrt(pooled * (1 - pooled) * (1 / shown.uses + 1 / held.uses));
    const z = (shown.wins / shown.uses - held.wins / held.uses) / error;
    if (Math.abs(z) >= CRITICAL_Z) return { step: z > 0 ? "promote" : "roll_back", exposures: shown.uses };
  }
  return { step: "ask_maintainer", exposures: shown.uses };
}
