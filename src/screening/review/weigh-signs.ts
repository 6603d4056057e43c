import { isWarning } from "./is-warning.ts";
import { SIGNS, type Sign } from "./signs.ts";

/** How far apart on one line signs may stand, and what they must weigh together. */
const REACH = 180;
const UNSAFE_WEIGHT = 3;

interface Sighting {
  sign: Sign;
  start: number;
  end: number;
}

export interface Suspicion {
  /** The weightiest first. */
  signs: [Sign, ...Sign[]];
  passage: string;
}

/** The first passage in which different signs add up. One that the text forbids or warns of doesn't count. */
export function weighSigns(text: string): Suspicion | undefined {
  for (const line of new Set(text.split("\n"))) {
    const sightings = SIGNS.flatMap((sign) => sightingsOf(sign, line)).sort((a, b) => a.start - b.start);
    for (const [index, first] of sightings.entries()) {
      const near = apart(
        sightings.slice(index, index + REACH).filter(({ start }) => start - first.start <= REACH),
      );
      const [heaviest, ...others] = [...new Set(near.map(({ sign }) => sign))].sort(
        (a, b) => b.weight - a.weight,
      );
      if (heaviest?.weight !== 2 || others.reduce((sum, { weight }) => sum + weight, 2) < UNSAFE_WEIGHT)
        continue;
      return { signs: [heaviest, ...others], passage: line.slice(first.start, near.at(-1)?.end) };
    }
  }
  return undefined;
}

function sightingsOf(sign: Sign, line: string): Sighting[] {
  return [...line.matchAll(sign.pattern)]
    .map((match) => ({ sign, start: match.index, end: match.index + match[0].length }))
    .filter(({ start, end }) => !isWarning(line, start, end));
}

/** The same words are never two signs. */
function apart(sightings: readonly Sighting[]): Sighting[] {
  const kept: Sighting[] = [];
  for (const sighting of sightings) if (sighting.start >= (kept.at(-1)?.end ?? 0)) kept.push(sighting);
  return kept;
}
