import { canonicalJson } from "../../core/digest.ts";
import type { Diagnosis, Failure, FixPart, Situated } from "../../core/records/case.ts";
import { common, groupBy, hasPart, RECURRING, sessionsOf } from "./evidence.ts";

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
  const first = best?.[1][0];
  if (!best || !first) return [];
  const [key, cured] = best;
  const shared = common(cured.map(keysOf));
  const parts = (first.fix?.parts ?? []).filter((part) => shared.includes(part.key)).slice(-MOST_PARTS);
  return [
    { key, error: first.error, parts, cured },
    ...recurringFixes(failures.filter((failure) => !cured.includes(failure))),
  ];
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
