import type { Failure, FixPart, Success } from "../../core/records/case.ts";
import type { CallPattern } from "../../core/records/trigger.ts";
import { fits, headOf, spellingToken, tokensOf } from "../calls/patterns.ts";
import { areFlukes, groupBy, invocationOf, RECURRING, sessionsOf } from "./evidence.ts";
import { blamesLauncher, cannotStart, failingPattern } from "./failing-pattern.ts";
import { blamedPhrase } from "./naming.ts";

const USUAL = 0.8;
/** What only two or three failures have in common may be a coincidence. */
const ENOUGH_TO_NARROW = 4;

/**
 * The kinds of call that fail this way in several sessions and hardly ever work. Each is as broad as the
 * evidence allows: every spelling of the call, else only the spellings that failed, else only their usual form.
 */
export function doomedCalls(
  failures: readonly Failure[],
  fix: readonly FixPart[],
  successes: readonly Success[],
): CallPattern[] {
  const isDoomed = (pattern: CallPattern): boolean => {
    const failed = failures.filter((failure) => fits(pattern, invocationOf(failure)));
    const worked = successes.filter((success) => fits(pattern, invocationOf(success)));
    return sessionsOf(failed) >= RECURRING && areFlukes(worked, failed);
  };
  const repeatable = failures.filter(({ scratch }) => !scratch);
  return [...groupBy(repeatable, (failure) => [jobOf(failure)]).values()].flatMap(
    (alike) =>
      broadestFirst(alike, fix)
        .map((patterns) => patterns.filter(isDoomed))
        .find((doomed) => doomed.length > 0) ?? [],
  );
}

/** Calls of one program that fail over the same argument are one kind. So are all calls of a missing program. */
function jobOf(failure: Failure): string {
  const invocation = invocationOf(failure);
  const job = cannotStart(failure) ? "" : (blamedPhrase(failure.error, invocation) ?? headOf(invocation)[0]);
  return `${invocation.program} ${job ?? ""}`;
}

function broadestFirst(alike: readonly Failure[], fix: readonly FixPart[]): CallPattern[][] {
  const broad = failingPattern(alike, fix);
  if (!broad) return [];
  const invocations = alike.map(invocationOf);
  const narrowed = (phrases: readonly string[]): CallPattern => ({
    ...broad,
    has: [...new Set([...phrases, ...broad.has])],
  });
  const bySpelling = [...new Set(invocations.map(spellingToken))]
    .sort()
    .map((spelling) => narrowed([spelling]));
  const blamesSpelling =
    alike.some(blamesLauncher) ||
    fix.some(({ key }) => key.startsWith("via:")) ||
    invocations.every(({ spelling }) => spelling.startsWith("/"));
  if (blamesSpelling) return [bySpelling];

  const usual = [...groupBy(invocations, (one) => tokensOf({ ...one, folder: undefined }).slice(1))]
    .filter(([, having]) => having.length > invocations.length * USUAL)
    .map(([word]) => word);
  return [[broad], bySpelling, ...(alike.length >= ENOUGH_TO_NARROW ? [[narrowed(usual)]] : [])];
}
