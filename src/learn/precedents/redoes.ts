import {
  baseName,
  callOf,
  type Diagnostic,
  harmOf,
  headOf,
  type Invocation,
  isFlag,
  isInlineCode,
  isShell,
  isTaskRunner,
  jobOf,
  linesOf,
  partsOf,
  purposeOf,
  readCommand,
  roleOf,
  UNFORMATTED,
} from "../../calls/index.ts";
import { onceEach } from "../../core/once-each.ts";
import type { Move } from "./follow-failures.ts";

/** The share of their parts that two calls must have in common for one to be another go at the other. */
const ALIKE = 0.5;
/** A task of this name runs whichever checks the project has, and so do git's hooks. */
const ALL_CHECKS = /^(?:check|checks|ci|verify|validate|all|pre-?commit|pre-?push|commit|push)(?::all)?$/;
/** How runners print a command before they run it: `> tsc --noEmit`, `$ ruff check .`, or bare, as Make does. */
const ECHO = /^(?:[>$+] )?(?!ok )([a-z.][\w./-]*(?: [^:\t]{1,200})?)$/;

/** The lines of a runner's output, and the checks that it printed among them. */
interface Echoes {
  lines: string[];
  checks: { at: number; check: Invocation }[];
}

const echoesOf = onceEach(readEchoes);

/** Whether a call does the job that a failed one was to do. */
export function redoes(move: Move, failed: Move, diagnostic: Diagnostic): boolean {
  const culprits = culpritsOf(failed, diagnostic);
  if (diagnostic.about !== "call" && culprits.some(isShell)) {
    const checks = move.invocations.filter(isShell);
    if (checks.length === 0) return false;
    const speaker = echoedBy(failed, diagnostic.line).slice(-1);
    const isRedone = (next: Invocation): boolean =>
      [
        ...speaker,
        ...culprits.filter(({ program }) => speaker.length === 0 || program === next.program),
      ].some((culprit) => checksTheSame(next, culprit, failed, diagnostic));
    // Nothing says which of its checks complained, so any that reads the code may be the one.
    const isUnsaid = diagnostic.about === "code" && speaker.length === 0 && culprits.some(runsAllChecks);
    if (checks.some(isRedone) || (isUnsaid && checks.some(readsCode))) return true;
    return echoedBy(move).some(isRedone);
  }
  return move.invocations.some((next) =>
    culprits.some((culprit) => {
      if (diagnostic.refused && isAskedFor(next, culprit, diagnostic)) return true;
      if (isShell(next) !== isShell(culprit)) return false;
      if (!isShell(culprit))
        return isSameTarget(next, culprit) && (diagnostic.about !== "call" || next.tool === culprit.tool);
      const shared = overlap(partsOf(failed.step, [culprit]), partsOf(move.step, [next]));
      return isAnotherGo(next, culprit, shared, diagnostic);
    }),
  );
}

/** The checks that a task runner says it ran, up to a line of its output. */
function echoedBy(move: Move, upTo?: string): Invocation[] {
  if (!move.invocations.some(({ program }) => isTaskRunner(program) || program === "sh")) return [];
  const read = echoesOf(move);
  const end = upTo === undefined ? Infinity : read.lines.indexOf(upTo);
  return read.checks.flatMap(({ at, check }) => (at < end ? check : []));
}

function readEchoes({ step }: Move): Echoes {
  const lines = linesOf(step.output);
  const checks = lines.flatMap((line, at) =>
    (ECHO.test(line) ? readCommand(line.replace(ECHO, "$1")) : [])
      .filter((one) => /^(?:lint|type check|format|test)$/.test(`${jobOf(one)?.job}`) && isWellKnown(one))
      .map((check) => ({ at, check })),
  );
  return { lines, checks };
}

/** A line of a log may well hold the word `test`, so only a program that is known for its job counts. */
function isWellKnown(echoed: Invocation): boolean {
  return harmOf(callOf(echoed)) === undefined;
}

/** `make check` and `scripts/check.sh` do, while `ruff check` runs only its own and `npm ci` installs. */
function runsAllChecks({ program, args, words }: Invocation): boolean {
  if (words.join(" ").startsWith("npm ci")) return false;
  const [task = ""] = args.filter((arg) => !isFlag(arg) && arg !== "run");
  const name = isTaskRunner(program) || /^(?:git|sh)$/.test(program) ? task : program;
  return ALL_CHECKS.test(baseName(name).replace(/\.sh$/, ""));
}

function readsCode(invocation: Invocation): boolean {
  return /^(?:lint|type check|build)$/.test(jobOf(invocation)?.job ?? "");
}

/** A hook's reason tends to name the program or the tool to use in place of the one that it stopped. */
function isAskedFor(next: Invocation, culprit: Invocation, { line }: Diagnostic): boolean {
  return next.program !== culprit.program && line.split(/[^\w-]+/).includes(next.program);
}

/** `shared` is the share of their parts that the two have in common. */
function isAnotherGo(
  next: Invocation,
  culprit: Invocation,
  shared: number,
  { names, line }: Diagnostic,
): boolean {
  if (roleOf(next) !== roleOf(culprit)) return false;
  const purpose = purposeOf(culprit);
  const isStandIn = names.includes(culprit.program) && purpose !== undefined && purpose !== "install";
  if (isStandIn && purposeOf(next) === purpose) return true;
  if (runsSameTask(next, culprit)) return true;
  // What an error suggests in place of a test run has to run tests too. Anything else only prepares for it.
  const isSuggested =
    line.includes(`${next.program} ${next.args[0]}`) &&
    (purpose === undefined || purposeOf(next) === purpose);
  const isSameJob = (taskOf(next) === taskOf(culprit) || isSuggested) && !isInlineCode(next);
  return isSameJob ? shared >= ALIKE / 2 : shared > ALIKE && !haveOtherVerbs(next, culprit);
}

/** One of the project's tasks under another runner: `node --run db:check`, then `corepack pnpm run db:check`. */
function runsSameTask(next: Invocation, culprit: Invocation): boolean {
  const task = culprit.args.at(-1) ?? "";
  const isTask = /^[a-z]+(?::[a-z-]+)+$|^(?:build|test|lint|check|typecheck|format)$/.test(task);
  return isTask && next.program !== culprit.program && next.args.at(-1) === task;
}

/** Of `a && b`, the one that the diagnostic names, or whose purpose it fits. Otherwise the last, which ran only if all did. */
function culpritsOf({ invocations }: Move, { about, key, names, line, code }: Diagnostic): Invocation[] {
  const fitting = invocations.filter((one) => {
    if (key === UNFORMATTED) return jobOf(one)?.job === "format";
    if (about === "call")
      return (
        line.startsWith(`${one.program}:`) || [one.program, ...one.args].some((word) => names.includes(word))
      );
    return about === "test" ? purposeOf(one) === "test" : code !== undefined && purposeOf(one) === "lint";
  });
  if (fitting.length > 0) return fitting;
  return about === "code"
    ? invocations.filter((one) => purposeOf(one) !== "format" || one === invocations.at(-1))
    : invocations.slice(-1);
}

/** Tests compile the code too. But a run of other tests says nothing of the one that failed. */
function checksTheSame(next: Invocation, culprit: Invocation, failed: Move, diagnostic: Diagnostic): boolean {
  const { about, code, file = "", key } = diagnostic;
  const [job, failedJob] = [next, culprit].map((one) => jobOf(one)?.job.replace("type check", "build"));
  const purpose = purposeOf(next);
  // `mypy src` and `mypy src/cart.py` are one task.
  const folders = [file, ...next.args, ...culprit.args].flatMap((path) => path.split("/").slice(0, -1));
  const isSameJob =
    taskOf(next, folders) === taskOf(culprit, folders) ||
    (purpose !== undefined && purpose === purposeOf(culprit)) ||
    (job !== undefined && job !== "other" && job === failedJob);
  const isCovered = next.program !== "git" && runsAllChecks(next) && failedJob !== undefined;
  const compilesToo = code === undefined || next.program === culprit.program;
  if (about === "code")
    return isSameJob || isCovered || (compilesToo && job === "test" && failedJob === "build");

  const named = [key, ...culprit.args, ...failed.diagnostics.map(({ line }) => line)];
  const head = next.words.slice(0, (jobOf(next)?.last ?? 0) + 1);
  const picksOthers = (arg: string): boolean =>
    !/^-|^(?:run|short|line|no|auto|\d+|\.)$|\.\.\.$/.test(arg) &&
    !head.includes(arg) &&
    !named.some((text) => text.includes(arg));
  return isSameJob && !next.args.some(picksOthers);
}

function taskOf(invocation: Invocation, folders: readonly string[] = []): string {
  return [
    invocation.program,
    ...headOf(invocation)
      .filter((word, at) => /^[a-z][\w:-]*$|\.\w+$/.test(word) && !(at > 0 && /^(?:run|exec)$/.test(word)))
      .filter((word) => !folders.includes(word))
      .slice(0, invocation.program === "git" ? 1 : 2),
  ].join(" ");
}

/** `git pull origin main` is no other go at `git push origin main`. */
function haveOtherVerbs(one: Invocation, other: Invocation): boolean {
  return (
    one.program === other.program &&
    taskOf(one) !== taskOf(other) &&
    (purposeOf(one) === undefined || purposeOf(one) !== purposeOf(other))
  );
}

/** A file may be looked for again in another folder, or with another extension. */
export function isSameTarget(one: Invocation, other: Invocation): boolean {
  const [file, otherFile] = [one, other].map(({ writes }) => baseName(writes[0] ?? "").replace(/\.\w+$/, ""));
  return file === otherFile && (file !== "" || one.tool === other.tool);
}

function overlap(one: readonly string[], other: readonly string[]): number {
  const shared = one.filter((part) => other.includes(part)).length;
  return shared / Math.max(1, one.length + other.length - shared);
}
