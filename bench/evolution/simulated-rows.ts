import { LONGEST_TRIAL } from "../../src/gate/rules/sequential-test.ts";
import { canaryEndByZTest, demotedByAverage } from "./baselines.ts";
import { type Random, seeded } from "./random.ts";
import { type CanaryEnd, canaryEnd, demotedAt, isExposed, type Session } from "./simulate.ts";

const USES_BEFORE_FALL = 50;
const USES_AFTER_FALL = 500;
const HEALTHY_USES = 200;
const HOLDOUT_RATE = 0.6;

export interface Row {
  situation: string;
  measured: string;
  target: string;
  /** The same runs under a simpler rule. */
  baseline?: string;
}

interface Simulation {
  runs: number;
  seed: number;
  random: Random;
}

export function simulatedRows(runs: number, seed: number): Row[] {
  const simulation = { runs, seed, random: seeded(seed) };
  const promoted = (ends: CanaryEnd[]): string =>
    `${percent(ends.map(({ step }) => step === "promote"))} promoted`;
  const rolledBack = (ends: CanaryEnd[]): string => {
    const waits = ends.map(({ step, exposures }) =>
      step === "roll_back" ? exposures : Number.POSITIVE_INFINITY,
    );
    return `${promoted(ends)}; rolled back in a median of ${median(waits)} exposures`;
  };
  return [
    fallingRow(simulation),
    healthyRow(simulation, 0.85, "at most 1%"),
    healthyRow(simulation, 0.7, "at most 10%"),
    canaryRow(simulation, "harmful", 0.3, rolledBack, "at most 0.5%; 15"),
    canaryRow(simulation, "useless", HOLDOUT_RATE, promoted, "at most 5%"),
    canaryRow(simulation, "helpful", 0.85, promoted, "at least 97%"),
  ];
}

function fallingRow({ runs, random }: Simulation): Row {
  const lives = times(runs, () => [
    ...uses(random, 0.85, USES_BEFORE_FALL),
    ...uses(random, 0.3, USES_AFTER_FALL),
  ]);
  const measure = (rule: typeof demotedAt): string => {
    const waits = lives.map((life) => (rule(life) ?? Number.POSITIVE_INFINITY) - USES_BEFORE_FALL);
    // A lesson that was demoted before its fall was not noticed quickly, but demoted wrongly.
    return `demoted in a median of ${median(waits.filter((wait) => wait > 0))} uses`;
  };
  const situation = `falls from 0.85 to 0.3 after ${USES_BEFORE_FALL} uses`;
  return {
    situation,
    measured: measure(demotedAt),
    target: "18 or fewer",
    baseline: measure(demotedByAverage),
  };
}

function healthyRow({ runs, random }: Simulation, rate: number, target: string): Row {
  const lives = times(runs, () => uses(random, rate, HEALTHY_USES));
  const measure = (rule: typeof demotedAt): string =>
    `${percent(lives.map((life) => rule(life) !== undefined))} demoted`;
  const situation = `healthy at ${rate}, over ${HEALTHY_USES} uses`;
  return { situation, measured: measure(demotedAt), target, baseline: measure(demotedByAverage) };
}

function canaryRow(
  { runs, seed, random }: Simulation,
  name: string,
  rate: number,
  measure: (ends: CanaryEnd[]) => string,
  target: string,
): Row {
  const trials = times(runs, (run) =>
    times(LONGEST_TRIAL, (session): Session => {
      const exposed = isExposed(`${seed} ${name} ${run}`, `session-${session}`);
      return { exposed, succeeded: random() < (exposed ? rate : HOLDOUT_RATE) };
    }),
  );
  const situation = `canary, ${name} (${rate} against ${HOLDOUT_RATE})`;
  return {
    situation,
    measured: measure(trials.map(canaryEnd)),
    target,
    baseline: measure(trials.map(canaryEndByZTest)),
  };
}

function uses(random: Random, rate: number, length: number): boolean[] {
  return times(length, () => random() < rate);
}

function times<T>(length: number, make: (index: number) => T): T[] {
  return Array.from({ length }, (_item, index) => make(index));
}

function percent(flags: boolean[]): string {
  return `${((100 * flags.filter(Boolean).length) / flags.length).toFixed(1)}%`;
}

function median(values: number[]): number | undefined {
  return values.toSorted((a, b) => Number(a > b) - Number(a < b))[Math.floor(values.length / 2)];
}
