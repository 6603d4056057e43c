import type { Failure, FixPart, Success } from "../../core/records/case.ts";
import type { CallPattern } from "../../core/records/trigger.ts";
import { isShell } from "../calls/invocation.ts";
import { fits, headOf, spellingToken, token, tokensOf } from "../calls/patterns.ts";
import { areFlukes, common, groupBy, invocationOf, RECURRING, sessionsOf } from "./evidence.ts";
import { blamedPhrase, isSubject } from "./naming.ts";

/**
 * The kinds of call that fail this way in several sessions and hardly ever work. Each is as broad as the
 * evidence allows: every spelling of the call if none works, else only the spellings that don't.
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
  return suspectCalls(failures, fix).flatMap(({ broad, bySpelling }) =>
    broad && isDoomed(broad) ? [broad] : bySpelling.filter(isDoomed),
  );
}

interface Suspect {
  /** Left out when the spelling itself is at fault. */
  broad?: CallPattern;
  bySpelling: CallPattern[];
}

/** The kinds of call that these failures are of, whether or not they also work. */
export function suspectCalls(failures: readonly Failure[], fix: readonly FixPart[]): Suspect[] {
  const repeatable = failures.filter(({ scratch }) => !scratch);
  return [...groupBy(repeatable, (failure) => [jobOf(failure)]).values()].flatMap((alike) => {
    const pattern = patternOf(alike, fix);
    if (!pattern) return [];
    const spellings = [...new Set(alike.map((failure) => spellingToken(invocationOf(failure))))].sort();
    const bySpelling = spellings.map((spelling) => ({ ...pattern, has: [spelling, ...pattern.has] }));
    const blamesSpelling =
      alike.some((failure) => blamesLauncher(failure)) || fix.some(({ key }) => key.startsWith("via:"));
    const isPinned = alike.every((failure) => invocationOf(failure).spelling.startsWith("/"));
    return [blamesSpelling || isPinned ? { bySpelling } : { broad: pattern, bySpelling }];
  });
}

/** Calls of one program that fail over the same argument are one kind. So are all calls of a missing program. */
function jobOf(failure: Failure): string {
  const invocation = invocationOf(failure);
  const job = cannotStart(failure) ? "" : (blamedPhrase(failure.error, invocation) ?? headOf(invocation)[0]);
  return `${invocation.program} ${job ?? ""}`;
}

function cannotStart(failure: Failure): boolean {
  return isSubject(failure.program, failure.error.subject) || blamesLauncher(failure);
}

function blamesLauncher(failure: Failure): boolean {
  const [launcher = ""] = invocationOf(failure).spelling.split(" ");
  return (
    launcher !== failure.program &&
    isSubject(launcher, failure.error.subject) &&
    !isSubject(failure.program, failure.error.subject)
  );
}

function patternOf(alike: readonly Failure[], fix: readonly FixPart[]): CallPattern | undefined {
  const [first] = alike;
  if (!first) return undefined;
  const { program } = first;
  const invocations = alike.map(invocationOf);
  const cures = fix.flatMap(({ kind, pattern, key }) => {
    if (kind === "add" || key.startsWith("in:")) return pattern?.has ?? [];
    return key.endsWith("=") && kind === "prepare" ? [key] : [];
  });
  if (cannotStart(first)) return { program, has: [], lacks: cures };

  const blamed = common(
    alike.map((failure) => [blamedPhrase(failure.error, invocationOf(failure)) ?? []].flat()),
  );
  const shared = common(invocations.map((invocation) => tokensOf(invocation).slice(1)));
  // With no culprit and no cure to go by, only the very call that failed is known to fail.
  const isExplained = blamed.length > 0 || fix.some(({ kind }) => kind !== "respell");
  const head = isExplained ? common(invocations.map(headOf)) : shared;
  const dropped = fix
    .filter(({ kind }) => kind === "drop")
    .map(({ key }) => token(key.slice("drop ".length)));
  const replaced = cures.map((cure) => valueReplacedBy(cure, alike));
  if (replaced.includes(undefined)) return undefined;

  const phrases = [
    ...head.filter((word) => !blamed.some((phrase) => phrase.split(" ").includes(word))),
    ...blamed,
    ...dropped,
    ...replaced.flatMap((phrase) => phrase ?? []),
  ];
  const variesFreely =
    phrases.length + cures.length === 0 &&
    invocations.some((one) => !isShell(one) && tokensOf(one).length > 1);
  if (variesFreely && first.error.cause !== "missing_tool" && fix.length === 0) return undefined;
  return { program, has: [...new Set(phrases)], lacks: blamed.length > 0 && dropped.length > 0 ? [] : cures };
}

/** For a cure that changes a value: the wrong value, or undefined if the failures each had their own. */
function valueReplacedBy(cure: string, alike: readonly Failure[]): string[] | undefined {
  const name = /^(?:[^= ]+=|-\S+ )(?=.)/.exec(cure)?.[0];
  if (name === undefined) return [];
  const values = alike.map((failure) => {
    const line = ` ${tokensOf(invocationOf(failure)).join(" ")}`;
    const at = line.indexOf(` ${name}`);
    return at < 0 ? [] : [name + line.slice(at + name.length + 1).split(" ")[0]];
  });
  const [wrong] = common(values);
  return wrong === undefined ? undefined : [wrong];
}
