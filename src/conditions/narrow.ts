import type { Environment, Preconditions } from "../core/records/environment.ts";
import { checkPreconditions, keysOf } from "./check-preconditions.ts";
import { factOf } from "./facts.ts";
import { printCondition } from "./print.ts";
import { expandKeys, incidentalTraits, sharedTrait, type Trait } from "./shared-traits.ts";
import { versionMatches } from "./version-range.ts";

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
