import type { Environment, EnvironmentValue } from "../core/records/environment.ts";
import type { CheckableCondition } from "./condition.ts";
import { comparable, evaluate } from "./evaluate.ts";
import { factOf, isAbsent, valuesOf } from "./facts.ts";
import { canonicalKey, familyOf, isDetectable, isOpenEnded, isVersionKey } from "./keys.ts";
import { compareVersions, padded, readVersion } from "./version.ts";
import { versionMatches } from "./version-range.ts";

/** Something true of every environment in a group: `condition` holds in all of them, or in none. */
export interface Trait {
  condition: CheckableCondition;
  holds: boolean;
  /** It only lists values that differ within the group, which is weak evidence that the key matters. */
  listed: boolean;
  /** The rivals that are known to lack the trait. */
  excludes: Environment[];
}

/** Stands for every key that no detector supplies. Whoever recorded such a fact thought that it might matter. */
const CALLERS_OWN = "*";
const NAMING =
  /(?:^|[._-])(?:project|git|branch|commit|id|name|user|host|hostname|cwd|path|date|time|session|run|ticket|team|owner|author|org|repo)$|^project\./;

/** The families that can explain why something works, likeliest first. A branch or a name explains nothing. */
const TELLING_FAMILIES = [
  "renderer",
  "package_manager",
  "module_type",
  "test_runner",
  "lang",
  CALLERS_OWN,
  "os",
  "ci",
  "arch",
  "runtime",
  "shell",
  "dep",
  "tool",
  "file",
];

/**
 * The traits of `group` at every key that could explain an outcome, likeliest first. Nothing points to these
 * keys, so weak evidence is left out: lists of what is absent, and the small differences that any two lockfiles have.
 */
export function incidentalTraits(group: Environment[], rivals: Environment[]): Trait[] {
  const rank = (key: string): number =>
    TELLING_FAMILIES.indexOf(isCallersOwn(key) ? CALLERS_OWN : familyOf(key));
  // A list of values is less likely than any one value, and likelier than a dependency. A bound on a number comes last.
  const standing = ({ condition, listed }: Trait): number => {
    if (condition.kind === "compare") return TELLING_FAMILIES.length;
    return listed ? TELLING_FAMILIES.indexOf("dep") - 0.5 : rank(condition.key);
  };
  return keysIn([...group, ...rivals])
    .filter((key) => rank(key) >= 0)
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((key) => sharedTrait(key, group, rivals, { wholeMajors: familyOf(key) === "dep" }) ?? [])
    .filter(({ listed, holds }) => holds || !listed)
    .sort((a, b) => standing(a) - standing(b));
}

/** Whether the key is one that a caller made up to describe a place, as opposed to naming it. */
export function isCallersOwn(key: string): boolean {
  return !isDetectable(key) && !NAMING.test(key);
}

/** `keys` in their one spelling, with a wildcard such as `dep.*` standing for every such key in `environments`. */
export function expandKeys(keys: string[], environments: Environment[]): string[] {
  const expanded = keys
    .map(canonicalKey)
    .flatMap((key) =>
      key.endsWith(".*") ? keysIn(environments).filter((known) => known.startsWith(key.slice(0, -1))) : [key],
    );
  return [...new Set(expanded)];
}

/** What all of `group` have in common at `key`: the widest statement that shuts out as many `rivals` as any. */
export function sharedTrait(
  key: string,
  group: Environment[],
  rivals: Environment[],
  { wholeMajors = false } = {},
): Trait | undefined {
  const facts = knownFacts(key, group);
  if (facts.length === 0 || facts.length < group.length) return undefined;
  return statementsAbout(key, facts, wholeMajors ? [] : knownFacts(key, rivals))
    .filter(({ condition, holds }) => facts.every((fact) => evaluate(condition, fact) === String(holds)))
    .map((statement) => ({
      ...statement,
      excludes: rivals.filter(
        (rival) => evaluate(statement.condition, factOf(rival, key)) === String(!statement.holds),
      ),
    }))
    .sort((a, b) => b.excludes.length - a.excludes.length)[0];
}

/** Widest first. */
function statementsAbout(
  key: string,
  facts: EnvironmentValue[],
  rivals: EnvironmentValue[],
): Omit<Trait, "excludes">[] {
  const exists = { condition: { kind: "exists", key } as const, listed: false };
  if (facts.every((fact) => isAbsent(key, fact))) return [{ ...exists, holds: false }];
  const texts = (some: EnvironmentValue[]): string[] =>
    some.flatMap(valuesOf).map((value) => String(value).trim());
  if (isOpenEnded(key)) {
    const range = spanVersions(texts(facts), texts(rivals));
    if (range)
      return [
        { ...exists, holds: true },
        { condition: { kind: "matches", key, range }, holds: true, listed: false },
      ];
    if (isVersionKey(key) || facts.includes(true)) return [{ ...exists, holds: true }];
  }

  const values = [...new Map(texts(facts).map((value) => [comparable(key, value), value])).values()].sort();
  const equalities = values.map((value) => ({
    condition: { kind: "in", key, values: [value] } satisfies CheckableCondition,
    holds: true,
    listed: false,
  }));
  const ownValues = new Set(values.map((value) => comparable(key, value)));
  const foreign = [...new Set(texts(rivals))]
    .filter((value) => !ownValues.has(comparable(key, value)))
    .sort();
  const spans = isCallersOwn(key) && values.length > 1 ? spansOf(key, facts, rivals) : [];
  return [
    ...equalities,
    ...spans.map((condition) => ({ condition, holds: true, listed: false })),
    { condition: { kind: "in", key, values }, holds: true, listed: true },
    ...(foreign.length > 0
      ? [{ condition: { kind: "in", key, values: foreign } as const, holds: false, listed: true }]
      : []),
  ];
}

/** For a caller's own numbers and versions: the stretch that they lie in, if it sets them apart from every rival. */
function spansOf(key: string, facts: EnvironmentValue[], rivals: EnvironmentValue[]): CheckableCondition[] {
  const isVersion = (fact: EnvironmentValue): boolean =>
    typeof fact === "string" && /^v?\d+(?:\.|$)/.test(fact);
  const range = facts.every(isVersion) ? spanVersions(facts.map(String), rivals.map(String)) : undefined;
  const numbers = facts.filter((fact) => typeof fact === "number");
  const spans: CheckableCondition[] = range ? [{ kind: "matches", key, range }] : [];
  if (numbers.length === facts.length) {
    spans.push(
      { kind: "compare", key, comparison: ">=", bound: `${Math.min(...numbers)}` },
      { kind: "compare", key, comparison: "<=", bound: `${Math.max(...numbers)}` },
    );
  }
  const others = rivals.filter((rival) => rival !== null);
  return spans.filter(
    (span) => others.length > 0 && others.every((rival) => evaluate(span, rival) === "false"),
  );
}

function knownFacts(key: string, environments: Environment[]): EnvironmentValue[] {
  return environments.map((environment) => factOf(environment, key)).filter((fact) => fact !== undefined);
}

export function keysIn(environments: Environment[]): string[] {
  const keys = new Set(environments.flatMap((environment) => Object.keys(environment).map(canonicalKey)));
  return [...keys].filter((key) => !key.endsWith(".*")).sort();
}

/**
 * A range around `versions` that keeps `rivals` out. Each end is as round as the rivals allow: a whole major
 * line (a minor one below 1.0), else a minor one, else a patch. Undefined if one of them names no version.
 */
export function spanVersions(versions: string[], rivals: string[]): string | undefined {
  const numbers = versions.flatMap((text) => {
    const version = readVersion(text.replace(/^[~^]/, ""));
    return version ? [version] : [];
  });
  if (numbers.length === 0 || numbers.length < versions.length) return undefined;
  const [lowest = [], highest = lowest] = numbers
    .map(({ parts }) => padded(parts))
    .sort(byOrder)
    .filter((_, index, all) => index === 0 || index === all.length - 1);

  const firstPrerelease = numbers.some(({ parts, prerelease }) => prerelease && !byOrder(parts, lowest));
  const floors = precisions(lowest).map((length) => {
    const floor = lowest.slice(0, length);
    return firstPrerelease && !byOrder(padded(floor), lowest)
      ? `>=${lowest.join(".")}-0`
      : `>=${floor.join(".")}`;
  });
  const ceilings = precisions(highest).map(
    (length) => `<${[...highest.slice(0, length - 1), (highest[length - 1] ?? 0) + 1].join(".")}`,
  );
  const [floor, ceiling] = [floors, ceilings].map((bounds) => roundestBound(bounds, versions, rivals));
  return floor && ceiling && `${floor} ${ceiling}`;
}

/** Of the bounds that admit every version, the first that shuts out as many rivals as any. */
function roundestBound(bounds: string[], versions: string[], rivals: string[]): string | undefined {
  const shutOut = (bound: string): number =>
    rivals.filter((rival) => versionMatches(rival, bound) === "false").length;
  return bounds
    .filter((bound) => versions.every((version) => versionMatches(version, bound) === "true"))
    .sort((a, b) => shutOut(b) - shutOut(a))[0];
}

function precisions(parts: number[]): number[] {
  return parts.map((_, index) => index + 1).slice(parts[0] === 0 ? 1 : 0);
}

function byOrder(one: number[], other: number[]): number {
  return compareVersions({ parts: one }, { parts: other });
}
