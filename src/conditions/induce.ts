import type { Environment, Preconditions } from "../core/records/environment.ts";
import { checkPreconditions, keysOf } from "./check-preconditions.ts";
import { factOf } from "./facts.ts";
import { familyOf, isOpenEnded, isVersionKey } from "./keys.ts";
import { printCondition } from "./print.ts";
import { explainByIncidentals, explainTheRest } from "./set-apart.ts";
import {
  expandKeys,
  incidentalTraits,
  isCallersOwn,
  keysIn,
  sharedTrait,
  type Trait,
} from "./shared-traits.ts";
import { spanVersions } from "./span-versions.ts";

export { narrowConditions } from "./narrow.ts";

export interface Evidence {
  /** Where the lesson worked. The result applies in every one of these. */
  worked: Environment[];
  /** Where it was tried and failed. */
  failed: Environment[];
  /** The keys that the failure and the fix involve, likeliest first. `dep.*` stands for every `dep.` key. */
  relevant: string[];
  /** Keys that are used only where they set it apart from a failure, and then before any other. */
  suspects?: string[];
  /** Conditions to start `must` with, such as the lesson's project. */
  given?: string[];
}

/**
 * The conditions under which a lesson is known to work: the relevant facts that its successes share and that
 * set them apart from its failures. Undefined when they share nothing that could be a `must`.
 */
export function induceConditions({
  worked,
  failed: rivals,
  relevant,
  suspects = [],
  given = [],
}: Evidence): Preconditions | undefined {
  const [first] = worked;
  if (!first) return undefined;
  const failed = rivals.map((rival) => withOmissionsAbsent(rival, first));
  const traitsAt = (keys: string[]): Trait[] =>
    expandKeys(keys, [...worked, ...failed]).flatMap((key) => sharedTrait(key, worked, failed) ?? []);
  const relevantTraits = traitsAt(relevant);
  const suspectTraits = traitsAt(suspects).filter(({ listed }) => !listed);
  const otherTraits = incidentalTraits(worked, failed);
  const common = relevantTraits.filter(({ listed }) => !listed);

  const traits = bestExplanations(common);
  // With nothing to show which of the relevant facts matter, all are kept but for absent dependencies.
  const telling = common.filter(({ holds, condition }) => holds || !isVersionKey(condition.key));
  if (traits.length === 0) traits.push(...telling.map((trait) => withinMajorVersion(trait, worked)));
  for (const reserve of [relevantTraits, suspectTraits]) traits.push(...explainTheRest(traits, reserve));
  traits.push(...explainByIncidentals(traits, otherTraits));
  if (given.length === 0 && !traits.some(({ holds }) => holds) && traits.length > 0) {
    const lang = otherTraits.filter(({ condition, listed }) => condition.key === "lang" && !listed);
    traits.unshift(...[...common, ...lang, ...suspectTraits].filter(({ holds }) => holds).slice(0, 1));
  }

  const printed = (holding: boolean): string[] =>
    traits.filter(({ holds }) => holds === holding).map(({ condition }) => printCondition(condition));
  const clauses = { must: [...new Set([...given, ...printed(true)])], must_not: printed(false) };
  const covers = worked.every((environment) => checkPreconditions(clauses, environment).applies);
  if (clauses.must.length === 0 || !covers) return undefined;
  const typical = keysOf(clauses).map((key) => [key, factOf(first, key) ?? null]);
  return { ...clauses, typical_env: Object.fromEntries(typical) };
}

/**
 * A record lists the files and dependencies that are there, and the facts that its caller had. So what the
 * successes have and a rival's list leaves out is taken to be absent, and a `must` on it would block there either way.
 */
function withOmissionsAbsent(rival: Environment, success: Environment): Environment {
  const listOf = (key: string): string => (isCallersOwn(key) ? "own" : familyOf(key));
  const lists = new Set(["file", ...keysIn([rival]).map(listOf)]);
  const omitted = keysIn([success]).filter(
    (key) =>
      (isOpenEnded(key) || isCallersOwn(key)) && lists.has(listOf(key)) && factOf(rival, key) === undefined,
  );
  return { ...rival, ...Object.fromEntries(omitted.map((key) => [key, null])) };
}

/** A trait that explains only some of the failures that another one explains is a coincidence. Ties all stay. */
function bestExplanations(traits: Trait[]): Trait[] {
  const outdoes = (one: Trait, other: Trait): boolean =>
    one.excludes.length > other.excludes.length &&
    other.excludes.every((rival) => one.excludes.includes(rival));
  return traits.filter(
    (trait) => trait.excludes.length > 0 && !traits.some((other) => outdoes(other, trait)),
  );
}

/** Evidence from one major version says nothing of the next. Evidence from several says that it doesn't matter. */
function withinMajorVersion(trait: Trait, worked: Environment[]): Trait {
  const { key } = trait.condition;
  if (!trait.holds || !isVersionKey(key)) return trait;
  const ranges = new Set(worked.map((environment) => spanVersions([String(factOf(environment, key))], [])));
  const [range] = ranges;
  return range && ranges.size === 1 ? { ...trait, condition: { kind: "matches", key, range } } : trait;
}
