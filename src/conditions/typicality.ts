import type { Environment, EnvironmentValue } from "../core/records/environment.ts";
import { type Clauses, describeFact } from "./check-preconditions.ts";
import { comparable } from "./evaluate.ts";
import { factOf, isAbsent, valuesOf } from "./facts.ts";
import { canonicalKey, isVersionKey, PROJECT_ALIASES } from "./keys.ts";
import { readVersion } from "./version.ts";

export interface Typicality {
  /** From 0 (every typical fact differs) to 1 (all are the same). What can't be compared counts as a half. */
  score: number;
  /** Such as "dep.react is 19.1.0 here, typically 18.3.1". A patch or minor version apart isn't worth one. */
  differences: string[];
}

const UNDECIDED = 0.5;

/** By how many leading numbers two versions agree. */
const VERSION_LIKENESS = [0.25, 0.75, 0.9];

/** How like the lesson's `typical_env` a place is. It only ranks and warns, and never blocks. */
export function typicality(preconditions: Clauses | undefined, environment: Environment): Typicality {
  const typical = preconditions?.typical_env;
  const facts = Object.entries(typeof typical === "object" ? typical : {}).filter(
    ([key]) => !key.endsWith(".*"),
  );
  if (facts.length === 0) return { score: UNDECIDED, differences: [] };

  const compared = facts.map(([written, usual]) => {
    const key = canonicalKey(written);
    const actual = factOf(environment, key);
    const aliases = key === "project" ? (environment[PROJECT_ALIASES] ?? null) : null;
    const score =
      actual === undefined
        ? UNDECIDED
        : likeness(key, usual, aliases ? [actual ?? [], aliases].flat() : actual);
    return { score, difference: `${key} is ${describeFact(actual)} here, typically ${describeFact(usual)}` };
  });
  return {
    score: compared.reduce((sum, { score }) => sum + score, 0) / compared.length,
    differences: compared.filter(({ score }) => score < UNDECIDED).map(({ difference }) => difference),
  };
}

function likeness(key: string, usual: EnvironmentValue, actual: EnvironmentValue): number {
  if (isAbsent(key, usual) || isAbsent(key, actual))
    return Number(isAbsent(key, usual) && isAbsent(key, actual));
  const present = new Set(valuesOf(actual).map((value) => comparable(key, value)));
  if (valuesOf(usual).some((value) => present.has(comparable(key, value)))) return 1;
  if (!isVersionKey(key)) return 0;
  const [one, other] = [usual, actual].map((fact) => readVersion(String(fact).replace(/^[~^]/, ""))?.parts);
  if (!one || !other) return UNDECIDED;
  const agreed = one.findIndex((part, index) => part !== (other[index] ?? part));
  return VERSION_LIKENESS[agreed] ?? 1;
}
