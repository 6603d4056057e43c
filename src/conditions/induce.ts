import type { Environment, Preconditions } from "../core/records/environment.ts";
import { checkPreconditions, keysOf } from "./check-preconditions.ts";
import { factOf } from "./facts.ts";
import { familyOf, isOpenEnded, isVersionKey } from "./keys.ts";
import { printCondition } from "./parse.ts";
import {
  expandKeys,
  incidentalTraits,
  isCallersOwn,
  keysIn,
  sharedTrait,
  spanVersions,
  type Trait,
} from "./shared-traits.ts";
import { readVersion } from "./version.ts";
import { versionMatches } from "./version-range.ts";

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

/** Any two projects differ in dozens of these, so one that happens to divide the evidence proves little. */
const PLENTIFUL = ["dep", "tool", "file"];
/** Like a caller's own keys, these vary apart from one another and from what a project is made of. */
const CIRCUMSTANCES = ["os", "ci", "arch", "runtime"];
const MOST_TIES = 3;

/** As few of `reserve` as shut out the rivals that `chosen` lets through. */
function explainTheRest(chosen: readonly Trait[], reserve: readonly Trait[]): Trait[] {
  const best = mostTelling(chosen, reserve);
  return best ? [best, ...explainTheRest([...chosen, best], reserve)] : [];
}

/**
 * The same for traits that nothing points to, given likeliest first. One trait that explains all the rivals is
 * believed before several that each explain some, and a list of a caller's own values comes last, since any
 * key whose values never repeat would make one.
 */
function explainByIncidentals(chosen: readonly Trait[], incidentals: readonly Trait[]): Trait[] {
  const likely = incidentals.filter(({ listed, condition }) => !(listed && isCallersOwn(condition.key)));
  const found = explainByLikely(chosen, likely);
  return withoutRedundant(chosen, [...found, ...explainTheRest([...chosen, ...found], incidentals)]);
}

function explainByLikely(chosen: readonly Trait[], likely: readonly Trait[]): Trait[] {
  const left = [...new Set(likely.flatMap((trait) => gainOf(trait, chosen)))];
  if (left.length === 0) return [];
  const whole = presentFirst(likely.filter((trait) => gainOf(trait, chosen).length === left.length));
  if (whole.length > 0) return likeliestOf(whole);
  const partial = mostTelling(
    chosen,
    likely.filter((trait) => !isPlentiful(trait)),
  );
  return partial ? [partial, ...explainByLikely([...chosen, partial], likely)] : [];
}

/**
 * Of traits that each explain everything, the first and those that are as likely: nothing says which of them is the
 * coincidence, so the lesson asks for each. A key whose values also recur among the rivals is likelier than one whose
 * don't, and a range of a caller's own comes last, since any number that grows from one project to the next makes one.
 */
function likeliestOf(whole: readonly Trait[]): Trait[] {
  const [first] = whole as [Trait];
  const peers = whole.filter(
    (trait) => isPresent(trait) === isPresent(first) && kindOf(trait) === kindOf(first),
  );
  const preferred = isPlentiful(first)
    ? []
    : [
        peers.filter(recursAmongRivals),
        peers.filter(({ condition }) => condition.kind === "in" || !isCallersOwn(condition.key)),
      ];
  return (preferred.find((some) => some.length > 0) ?? peers).slice(0, MOST_TIES);
}

function kindOf({ condition: { key } }: Trait): string {
  return isCallersOwn(key) || CIRCUMSTANCES.includes(familyOf(key)) ? "circumstance" : familyOf(key);
}

/** Whether no rival project is alone in its value. A version goes by its major number. */
function recursAmongRivals({ condition, excludes }: Trait): boolean {
  const factIn = (rival: Environment): string => {
    const fact = String(factOf(rival, condition.key));
    return isVersionKey(condition.key) ? String(readVersion(fact)?.parts[0]) : fact;
  };
  return excludes.every((rival) =>
    excludes.some((other) => other.project !== rival.project && factIn(other) === factIn(rival)),
  );
}

/** Drops a trait that a later one outdoes. */
function withoutRedundant(chosen: readonly Trait[], found: readonly Trait[]): Trait[] {
  return found.filter((trait) => {
    const own = gainOf(trait, chosen);
    const outdoes = (other: Trait): boolean =>
      gainOf(other, chosen).length > own.length && own.every((rival) => other.excludes.includes(rival));
    return !found.some(outdoes);
  });
}

function mostTelling(chosen: readonly Trait[], traits: readonly Trait[]): Trait | undefined {
  const gain = (trait: Trait): number => gainOf(trait, chosen).length;
  return presentFirst(traits.filter(gain)).sort((a, b) => gain(b) - gain(a))[0];
}

/** What the successes have says more than what they lack, since many other places lack it too. */
function presentFirst(traits: readonly Trait[]): Trait[] {
  return traits.toSorted((a, b) => Number(isPresent(b)) - Number(isPresent(a)));
}

/** Not being in CI says as much as being there. */
function isPresent({ holds, condition }: Trait): boolean {
  return holds || condition.key === "ci";
}

function gainOf({ excludes }: Trait, chosen: readonly Trait[]): Environment[] {
  return excludes.filter((rival) => !chosen.some((trait) => trait.excludes.includes(rival)));
}

function isPlentiful({ condition }: Trait): boolean {
  return PLENTIFUL.includes(familyOf(condition.key));
}

export interface NarrowingEvidence {
  preconditions: Preconditions;
  /** Where the lesson worked. The result still applies wherever it did among these. */
  worked: Environment[];
  failed: Environment[];
  /** Keys to try before the lesson's own and the rest. */
  relevant?: string[];
}

/**
 * `preconditions` with one more clause, which rules out a fact that all the failures share and every success
 * is known to lack. Undefined when there is no such fact.
 */
export function narrowConditions(evidence: NarrowingEvidence): Preconditions | undefined {
  const { preconditions, worked, relevant = [] } = evidence;
  const failed = evidence.failed.filter((environment) => !isRuledOut(preconditions, environment));
  if (worked.length === 0 || failed.length === 0) return undefined;
  const { typical_env } = preconditions;
  const suspects = expandKeys([...relevant, ...keysOf(preconditions)], [...worked, ...failed]);
  const traits = suspects.flatMap((key) => sharedTrait(key, failed, worked) ?? []);

  for (const trait of [...traits, ...incidentalTraits(failed, worked)]) {
    const clause = !trait.listed && trait.excludes.length === worked.length && clauseFor(trait, worked);
    if (!clause) continue;
    const { key } = trait.condition;
    const part = trait.holds ? "must_not" : "must";
    const narrowed = { ...preconditions, [part]: [...preconditions[part], clause] };
    if (typeof typical_env === "string" || !isRuledOut(narrowed, typical_env)) return narrowed;
    return { ...narrowed, typical_env: { ...typical_env, [key]: factOf(worked[0] ?? {}, key) ?? null } };
  }
  return undefined;
}

function isRuledOut(preconditions: Preconditions, environment: Environment): boolean {
  return checkPreconditions(preconditions, environment).blocking.some(({ reason }) => reason !== "unknown");
}

/**
 * What an upgrade broke stays broken in later versions, and what is too old was so before: one bound will do.
 * A version that fails between two that work has no such bound, and is unlikely to be the cause.
 */
function clauseFor({ condition }: Trait, worked: Environment[]): string | undefined {
  if (condition.kind !== "matches") return printCondition(condition);
  const versions = worked.flatMap((environment) => factOf(environment, condition.key) ?? []).map(String);
  const bound = condition.range
    .split(" ")
    .find((half) => versions.every((version) => versionMatches(version, half) === "false"));
  return bound && printCondition({ ...condition, range: bound });
}
