import type { Exposure } from "../api/types.ts";
import { factText } from "../parts/format.ts";

const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;
const WEEK = 7 * DAY;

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

/**
 * Splits the time up to the last exposure into minutes, hours, days or weeks: the finest of which `most` will do,
 * or else several weeks. Periods start on the reader's own clock, and at least half of `most` are given.
 */
export function byPeriod(
  exposures: readonly Exposure[],
  most: number,
): { length: number; periods: (Tally & { from: number })[] } {
  const times = exposures.map(({ at }) => Date.parse(at));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const needed = (last - first) / (most - 1);
  const length = [MINUTE, 60 * MINUTE, DAY].find((unit) => unit >= needed) ?? Math.ceil(needed / WEEK) * WEEK;
  const zoneAt = (time: number): number => new Date(time).getTimezoneOffset() * MINUTE;
  const placeOf = (time: number): number => Math.floor((time - zoneAt(time)) / length);
  const groups = groupBy(exposures, ({ at }) => placeOf(Date.parse(at)));
  const start = Math.min(...groups.keys(), placeOf(last) + 1 - Math.ceil(most / 2));
  const periods = Array.from({ length: Math.max(...groups.keys()) + 1 - start }, (_, index) => {
    const clock = (start + index) * length;
    return { from: clock + zoneAt(clock + zoneAt(clock)), ...tally(groups.get(start + index) ?? []) };
  });
  return { length, periods };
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
