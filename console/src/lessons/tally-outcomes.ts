import type { Exposure } from "../api/types.ts";
import { factText } from "../parts/format.ts";

export interface Tally {
  succeeded: number;
  deviated: number;
  /** Sessions that haven't reported, met an outage, or didn't follow it. */
  undecided: number;
}

export function tally(exposures: readonly Exposure[]): Tally {
  const succeeded = exposures.filter(({ outcome }) => outcome === "succeeded").length;
  const deviated = exposures.filter(({ outcome }) => outcome === "deviated").length;
  return { succeeded, deviated, undecided: exposures.length - succeeded - deviated };
}

/** A session that ignored a lesson says nothing about whether its steps work. */
export function asFollowed(exposure: Exposure): Exposure {
  return exposure.followed === false ? { ...exposure, outcome: null } : exposure;
}

export function hasEnded({ outcome }: Exposure): boolean {
  return outcome === "succeeded" || outcome === "deviated";
}

/** Splits the time from the first exposure to the last into equal periods. */
export function byPeriod(exposures: readonly Exposure[], periods: number): (Tally & { from: number })[] {
  const times = exposures.map(({ at }) => Date.parse(at));
  const first = Math.min(...times);
  const length = (Math.max(...times) - first + 1) / periods;
  const groups = groupBy(exposures, ({ at }) => Math.floor((Date.parse(at) - first) / length));
  return Array.from({ length: periods }, (_, index) => ({
    from: first + index * length,
    ...tally(groups.get(index) ?? []),
  }));
}

/** Each fact with the outcomes under each of its values. The fact whose values differ most in success comes first. */
export function byFact(
  exposures: readonly Exposure[],
): { key: string; values: (Tally & { value: string })[] }[] {
  const keys = new Set(exposures.flatMap(({ environment }) => Object.keys(environment)));
  const facts = [...keys].map((key) => {
    const groups = groupBy(exposures, ({ environment }) =>
      key in environment ? factText(environment[key]) : "unknown",
    );
    const values = [...groups]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([value, group]) => ({ value, ...tally(group) }));
    return { key, values };
  });
  return facts.sort(
    (a, b) => spread(b.values, exposures) - spread(a.values, exposures) || b.values.length - a.values.length,
  );
}

export function successRate({ succeeded, deviated }: Tally): number {
  return succeeded / (succeeded + deviated || 1);
}

/** The variance between the values, for each value, so that a fact isn't favoured for merely having many. */
function spread(values: readonly Tally[], all: readonly Exposure[]): number {
  const overall = successRate(tally(all));
  const squares = values.map((each) => (each.succeeded + each.deviated) * (successRate(each) - overall) ** 2);
  return squares.reduce((sum, square) => sum + square, 0) / values.length;
}

/** `Map.groupBy`, which Node 20 lacks and so couldn't test. */
function groupBy<Key>(
  exposures: readonly Exposure[],
  keyOf: (exposure: Exposure) => Key,
): Map<Key, Exposure[]> {
  const groups = new Map<Key, Exposure[]>();
  for (const exposure of exposures) {
    const key = keyOf(exposure);
    if (!groups.get(key)?.push(exposure)) groups.set(key, [exposure]);
  }
  return groups;
}
