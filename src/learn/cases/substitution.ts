import {
  type Attempt,
  type FailedAttempt,
  haveOtherPurposes,
  headOf,
  type Invocation,
  isFlag,
  isInterpreter,
  isLookup,
  isShell,
  isSubject,
  purposeOf,
  stemOf,
  suggests,
  WELL_KNOWN_PROGRAMS,
} from "../../calls/index.ts";
import type { FixPart } from "../../core/records/case.ts";

const CANNOT_DO =
  /\b(?:element|selector|locator|unsupported|not supported|deprecated|no such tool|unknown tool)\b/i;

/** The fix of using something else, if the attempt does the failed call's job: the same target, or the same purpose. */
export function substitution(failed: FailedAttempt, attempt: Attempt): FixPart[] | undefined {
  return isSameJob(failed, attempt.invocation) ? using(failed, attempt) : undefined;
}

/**
 * The same for the one call that worked between a failure and its task's success. Whatever it looks like, it did the
 * job, unless it only checks or tidies up, or the error was one that passes.
 */
export function closingSubstitution(failed: FailedAttempt, attempt: Attempt): FixPart[] | undefined {
  const [before, after] = [failed.invocation, attempt.invocation];
  const { cause, line } = failed.error;
  const hasOwnPurpose = ![undefined, "build", purposeOf(before)].includes(purposeOf(after));
  const isAside = attempt.role !== "runs" || after.program === "git" || isLookup(after) || hasOwnPurpose;
  if (isAside || cause === "passing" || haveOtherPurposes(before, after)) return undefined;
  // A program or a tool that refuses one request may well be followed by another, which is then no remedy.
  const isOtherWay = isShell(before)
    ? before.program !== after.program || cause === "usage"
    : before.program !== after.program && CANNOT_DO.test(line);
  return isOtherWay ? using(failed, attempt) : undefined;
}

function using(failed: FailedAttempt, attempt: Attempt): FixPart[] | undefined {
  const [before, after] = [failed.invocation, attempt.invocation];
  if (failed.scratch || attempt.scratch) return undefined;
  const [verb] = headOf(after);
  const isTarget = verb !== undefined && before.args.slice(headOf(before).length > 0 ? 1 : 0).includes(verb);
  // A file of tests that is run as a script, and prints nothing, has run no test.
  if (
    isTarget &&
    isInterpreter(after.program) &&
    purposeOf(before) === "test" &&
    attempt.step.output.trim() === ""
  )
    return undefined;

  const takesVerb = !isShell(after) || isInterpreter(after.program) || WELL_KNOWN_PROGRAMS.has(after.program);
  const has = verb !== undefined && takesVerb && !isTarget ? [verb] : [];
  const text = [after.program, ...has].join(" ");
  const cannotStart = [before.program, ...before.spelling.split(" "), ...headOf(before)].some((word) =>
    isSubject(word, failed.error.subject),
  );
  const evident =
    cannotStart || (after.program !== before.program && failed.error.line.includes(after.program));
  return [
    { kind: "use", key: `use ${text}`, text, evident, pattern: { program: after.program, has, lacks: [] } },
  ];
}

function isSameJob({ invocation: before, error }: FailedAttempt, after: Invocation): boolean {
  if (haveOtherPurposes(before, after) || (isLookup(after) && !isLookup(before))) return false;
  const shared = shareTarget(before, after);
  // Adding one package is not the same job as installing all, or another.
  const addsOthers =
    purposeOf(before) === "install" && headOf(before).slice(1).join() !== headOf(after).slice(1).join();
  const isSamePurpose =
    purposeOf(before) !== undefined && purposeOf(before) === purposeOf(after) && !addsOthers;
  if (before.program === after.program) {
    if (headOf(before)[0] === headOf(after)[0] || isInterpreter(after.program)) return false;
    return isShell(after) ? isSamePurpose && (WELL_KNOWN_PROGRAMS.has(after.program) || shared) : shared;
  }
  if (!isShell(before) && !isShell(after))
    return shared || verbOf(before) === verbOf(after) || error.line.includes(after.program);
  // Installing what is missing, or committing a file, names the target without doing the job.
  if (addsOthers || after.program === "git" || (purposeOf(after) === "install" && !isSamePurpose))
    return false;
  const namesJob =
    error.cause === "usage" && after.args.some((arg) => arg.split(/[^\w-]+/).includes(error.subject ?? ""));
  return (
    shared ||
    namesJob ||
    isSamePurpose ||
    (purposeOf(after) === purposeOf(before) && suggests(error.line, after.program))
  );
}

/** One file may be written in several ways, but a file and a word that happen to look alike are two things. */
function shareTarget(one: Invocation, other: Invocation): boolean {
  const isName = (target: string): boolean => /[./]/.test(target) || purposeOf(one) === "test";
  return targetsOf(one).some((a) =>
    targetsOf(other).some((b) => a === b || (isName(a) && isName(b) && stemOf(a) === stemOf(b))),
  );
}

function targetsOf(invocation: Invocation): string[] {
  const operands = isShell(invocation)
    ? invocation.args.filter((arg) => !isFlag(arg))
    : Object.values(invocation.settings);
  return operands.filter((operand) => /[a-z]/i.test(operand) && !/^(?:true|false|run)$/.test(operand));
}

/** What a tool does, without the family that it belongs to: `click` for `browser_click` and `click_at`. */
function verbOf({ program }: Invocation): string {
  const words = program.split(/[_.-]+|(?=[A-Z])/).map((word) => word.toLowerCase());
  return (
    words.find((word) =>
      /^(?:click|type|fill|fetch|search|query|send|upload|download|deploy|navigate)$/.test(word),
    ) ?? program
  );
}
