import { canonicalJson } from "../../core/digest.ts";
import type { Diagnosis, Failure, FixPart, Situated } from "../../core/records/case.ts";
import { choiceOf, common, groupBy, hasPart, RECURRING, sessionsOf } from "../../memory/index.ts";

/** A fix that cured one error in several sessions. */
export interface RecurringFix {
  /** The part that they are known by. */
  key: string;
  error: Diagnosis;
  /** What all of them did. Whatever else each session did along the way is left out. */
  parts: FixPart[];
  cured: Situated<Failure>[];
}

const MOST_PARTS = 5;

/** The fixes that recur among the failures of one topic, the best supported first. No failure counts for two. */
export function recurringFixes(failures: readonly Situated<Failure>[]): RecurringFix[] {
  const candidates = [...groupBy(failures, keysOf)].filter(
    ([key, cured]) => sessionsOf(cured) >= RECURRING && !hasStoppedWorking(key, cured, failures),
  );
  const isEvident = ([key, cured]: [string, Failure[]]): number =>
    Number(cured.some(({ fix }) => fix?.parts.some((part) => part.key === key && part.evident)));
  const [best] = candidates.sort(
    (a, b) => isEvident(b) - isEvident(a) || sessionsOf(b[1]) - sessionsOf(a[1]),
  );
  const fix = best && fixOf(...best);
  return fix ? [fix, ...recurringFixes(failures.filter((failure) => !fix.cured.includes(failure)))] : [];
}

export function hasRecurringFix(failures: readonly Situated<Failure>[]): boolean {
  return recurringFixes(failures).length > 0;
}

/** The values that a fix's main part was given, each once. */
export function choicesOf({ key, cured }: RecurringFix): string[] {
  const parts = cured.flatMap(({ fix }) => fix?.parts ?? []).filter((part) => part.key === key);
  return [...new Set(parts.map(choiceOf))];
}

/**
 * The ways to take a fix for several: one for each value of its main part, or one for each thing that was done beside
 * that part. Every fix in a way recurs, and the best supported comes first.
 */
export function splitsOf({ key, cured }: RecurringFix): RecurringFix[][] {
  const groupsBy = (nameOf: (failure: Failure) => string): Situated<Failure>[][] => {
    const groups = [...groupBy(cured, (failure) => [nameOf(failure)]).values()];
    const isSplit = groups.length > 1 && groups.every((same) => sessionsOf(same) >= RECURRING);
    return isSplit ? groups.sort((a, b) => sessionsOf(b) - sessionsOf(a)) : [];
  };
  const ownKey = ([first]: Situated<Failure>[]): string | undefined =>
    first && keysOf(first).find((other) => !cured.every((failure) => hasPart(failure, other)));
  const byValue = groupsBy(({ fix }) => `${fix?.parts.filter((part) => part.key === key).map(choiceOf)}`);
  const byCompany = groupsBy((failure) => keysOf(failure).toSorted().join());
  return [
    byValue.flatMap((same) => fixOf(key, same) ?? []),
    byCompany.flatMap((same) => fixOf(ownKey(same) ?? key, same) ?? []),
  ].filter((fixes) => fixes.length > 0);
}

function fixOf(key: string, cured: Situated<Failure>[]): RecurringFix | undefined {
  const [first] = cured;
  const shared = common(cured.map(keysOf));
  const parts = (first?.fix?.parts ?? []).filter((part) => shared.includes(part.key)).slice(-MOST_PARTS);
  return first && { key, error: first.error, parts, cured };
}

function keysOf({ fix }: Failure): string[] {
  return fix?.parts.map(({ key }) => key) ?? [];
}

/** Since it last worked it has been tried in vain in several sessions, in surroundings that look the same. */
function hasStoppedWorking(
  key: string,
  cured: readonly Situated<Failure>[],
  failures: readonly Situated<Failure>[],
): boolean {
  const surroundings = new Set(cured.map(({ environment }) => canonicalJson(environment)));
  const since = failures.slice(failures.findLastIndex((failure) => hasPart(failure, key)) + 1);
  const inVain = since.filter(
    ({ tried, environment }) => tried.includes(key) && surroundings.has(canonicalJson(environment)),
  );
  return sessionsOf(inVain) >= RECURRING;
}
