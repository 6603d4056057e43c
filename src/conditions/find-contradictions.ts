import type { EnvironmentValue, Preconditions } from "../core/records/environment.ts";
import { comparableProse, PARTS, type Part, reasonFor } from "./check-preconditions.ts";
import type { CheckableCondition } from "./condition.ts";
import { evaluate } from "./evaluate.ts";
import { factOf } from "./facts.ts";
import { isVersionKey } from "./keys.ts";
import { NUMBER, parseCondition } from "./parse.ts";
import { boundaryVersions } from "./version-range.ts";

/** The search tries every value against every clause, so it leaves out a key whose conditions are longer in all. */
const LONGEST_SEARCHED = 2000;

interface Clause {
  part: Part;
  text: string;
  condition: CheckableCondition;
}

/** A value that no condition can name, since values are trimmed and this one is not empty. */
const SOME_OTHER_VALUE = "\u0000";

/** Each set of clauses that no environment could satisfy together, described with `names` for the two parts. */
export function findContradictions(
  preconditions: Preconditions,
  names: Record<Part, string> = { must: "must", must_not: "must_not" },
): string[] {
  const describe = ({ part, text }: Clause): string => `${names[part]} "${text}"`;
  const byKey = new Map<string, Clause[]>();
  for (const part of PARTS) {
    for (const text of preconditions[part]) {
      const condition = parseCondition(text);
      if (condition.kind === "prose") continue;
      byKey.set(condition.key, [...(byKey.get(condition.key) ?? []), { part, text, condition }]);
    }
  }
  const impossible = [...byKey]
    .filter(([, clauses]) => clauses.reduce((sum, { text }) => sum + text.length, 0) <= LONGEST_SEARCHED)
    .filter(([key, clauses]) => !isSatisfiable(clauses, holdsSeveral(key, preconditions)))
    .map(([key, clauses]) => `no value of ${key} satisfies ${clauses.map(describe).join(" and ")}`);
  return [...impossible, ...contradictoryProse(preconditions, names)];
}

function contradictoryProse({ must, must_not }: Preconditions, names: Record<Part, string>): string[] {
  const excluded = new Set(must_not.map(comparableProse));
  return must
    .filter((text) => parseCondition(text).kind === "prose" && excluded.has(comparableProse(text)))
    .map((text) => `"${text}" is in both ${names.must} and ${names.must_not}`);
}

/** A project can be in two languages at once. Any other key has one value, unless `typical_env` shows a list. */
function holdsSeveral(key: string, { typical_env }: Preconditions): boolean {
  return key === "lang" || (typeof typical_env === "object" && Array.isArray(factOf(typical_env, key)));
}

function isSatisfiable(clauses: Clause[], several: boolean): boolean {
  const passes = (fact: EnvironmentValue, some: Clause[]): boolean =>
    some.every(({ part, condition }) => !reasonFor(part, evaluate(condition, fact)));
  const values = tellingValues(clauses.map(({ condition }) => condition));
  if ([null, ...values].some((value) => passes(value, clauses))) return true;
  const exclusions = clauses.filter(({ part }) => part === "must_not");
  const allowed = values.filter((value) => passes(value, exclusions));
  return several && passes(allowed, clauses);
}

/** A value from each class that `conditions` can tell apart. If none of these satisfies them, nothing does. */
function tellingValues(conditions: CheckableCondition[]): (string | number)[] {
  const named = conditions.flatMap((condition) => (condition.kind === "in" ? condition.values : []));
  const bounds = conditions.flatMap((condition) => (condition.kind === "compare" ? [condition.bound] : []));
  const ranges = conditions.flatMap((condition) => (condition.kind === "matches" ? [condition.range] : []));
  const versions = boundaryVersions([
    ...ranges,
    ...named,
    ...bounds.flatMap((bound) => [`>${bound}`, `>=${bound}`]),
  ]);
  const numbers = [...named, ...bounds]
    .filter((text) => NUMBER.test(text))
    .map(Number)
    .sort((a, b) => a - b)
    .flatMap((point, index, all) => [point - 1, point, (point + (all[index + 1] ?? point + 2)) / 2]);
  const versioned = conditions.some(({ key, kind }) => kind === "matches" || isVersionKey(key));
  return [SOME_OTHER_VALUE, ...named, ...numbers, ...(versioned ? versions : [])];
}
