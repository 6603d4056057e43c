import {
  blamedPhrase,
  fits,
  headOf,
  isRecord,
  isShell,
  isSubject,
  spellingToken,
  token,
  tokensOf,
} from "../../calls/index.ts";
import type { Failure, FixPart, Success } from "../../core/records/case.ts";
import type { CallPattern } from "../../core/records/lesson-content.ts";
import { areFlukes, common, groupBy, invocationOf, RECURRING, sessionsOf } from "../../memory/index.ts";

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

/**
 * What failures of one job have in common: their subcommands, whatever the error or the fix blames, and the
 * lack of whatever the fix adds. Undefined when that would describe nothing that could come again.
 */
function failingPattern(alike: readonly Failure[], fix: readonly FixPart[]): CallPattern | undefined {
  const [first] = alike;
  if (!first) return undefined;
  const { program } = first;
  const cures = fix.flatMap(curesOf);
  if (cannotStart(first)) return { program, has: [], lacks: cures };

  const invocations = alike.map(invocationOf);
  const blamed = common(
    alike.map((failure) => [blamedPhrase(failure.error, invocationOf(failure)) ?? []].flat()),
  );
  const dropped = fix
    .filter(({ kind }) => kind === "drop")
    .map(({ key }) => token(key.slice("drop ".length)));
  const replaced = cures.map((cure) => valueReplacedBy(cure, alike));
  if (replaced.includes(undefined)) return undefined;

  // With no culprit and no cure to go by, only the very call that failed is known to fail.
  const isExplained = blamed.length > 0 || fix.some(({ kind }) => kind !== "respell");
  const job = common(invocations.map((one) => (isExplained ? headOf(one) : tokensOf(one).slice(1))));
  const unblamed = job.filter((word) => !blamed.some((phrase) => phrase.split(" ").includes(word)));
  // What stands before a `--` chooses the program that gets the rest.
  const launching = common(
    invocations.map(({ args }) => args.slice(0, Math.max(args.indexOf("--"), 0)).map(token)),
  );
  const has = [
    ...new Set([
      ...launching,
      ...unblamed,
      ...blamed,
      ...dropped,
      ...replaced.flatMap((phrase) => phrase ?? []),
    ]),
  ];

  const takesParameters = invocations.some((one) => !isShell(one) && Object.keys(one.settings).length > 0);
  const isAboutItsData = has.length === 0 ? first.error.cause !== "missing_tool" : has.some(isRecord);
  if (takesParameters && !isExplained && isAboutItsData) return undefined;
  return { program, has, lacks: first.error.cause === "usage" && blamed.length > 0 ? [] : cures };
}

function cannotStart(failure: Failure): boolean {
  return isSubject(failure.program, failure.error.subject) || blamesLauncher(failure);
}

/** The error is about what starts the program, as `python` does in `python -m pytest`. */
function blamesLauncher(failure: Failure): boolean {
  const [launcher = ""] = invocationOf(failure).spelling.split(" ");
  return isSubject(launcher, failure.error.subject) && !isSubject(failure.program, failure.error.subject);
}

/** The phrases whose presence shows that a call carries this part of the fix. */
function curesOf({ kind, key, pattern }: FixPart): string[] {
  if (kind === "prepare") return key.startsWith("in:") || key.endsWith("=") ? [key] : [];
  return kind === "add" || (kind === "respell" && pattern?.lacks.length === 0) ? (pattern?.has ?? []) : [];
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
