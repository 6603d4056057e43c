import {
  type Attempt,
  baseName,
  blamedPhrase,
  callOf,
  classifyError,
  type FailedAttempt,
  hasFailed,
  type Invocation,
  isShell,
  purposeOf,
  readCall,
  tokensOf,
  WELL_KNOWN_PROGRAMS,
} from "../../calls/index.ts";
import { digest } from "../../core/digest.ts";
import type { Case, Diagnosis, Failure, Fix, FixPart, Success } from "../../core/records/case.ts";
import type { RecordedRun } from "../../core/records/run.ts";
import { invocationOf } from "../../memory/index.ts";
import { isTaskValue, taskValuesOf } from "../drafting/task-values.ts";
import { type Aftermath, findFix, HORIZON } from "./find-fix.ts";

type RunKeys = Pick<RecordedRun, "id" | "session_id" | "project_id" | "approach" | "outcome">;

/** What a run shows about each call that it made. A repeat that shows nothing new gives no case. */
export function casesOfRun(run: RunKeys, attempts: readonly Attempt[]): Case[] {
  const cases = new Map<string, Case>();
  for (const [position, attempt] of attempts.entries()) {
    const found = caseOf(run, attempt, position, attempts);
    if (!found) continue;
    const isFixed = found.topic !== null && found.fix !== undefined;
    const shows = JSON.stringify([found.topic, isFixed, found.program, tokensOf(attempt.invocation)]);
    if (!cases.has(shows)) cases.set(shows, found);
  }
  return [...cases.values()];
}

function caseOf(
  run: RunKeys,
  attempt: Attempt,
  position: number,
  attempts: readonly Attempt[],
): Case | undefined {
  const { invocation, step, status, role, scratch } = attempt;
  if (status === "unknown" || role === "edits" || invocation.program === "cd") return undefined;
  const base = {
    id: `case_${digest([run.id, step.memory_id, position]).slice(0, 24)}`,
    run_id: run.id,
    session_id: run.session_id,
    project_id: run.project_id,
    memory_id: step.memory_id,
    position,
    at: step.at,
    program: invocation.program,
    call: callOf(invocation),
  };
  const later = attempts.slice(position + 1, position + 1 + HORIZON);
  if (hasFailed(attempt)) {
    const closing = run.outcome === "succeeded" ? attempts.at(-1) : undefined;
    const findings = findingsOn(run, attempt, findFix(attempt, later, closing));
    return findings && { ...base, ...findings };
  }
  const { fault: error } = attempt;
  const cure = error && cureWithoutEdits({ ...attempt, error }, later);
  if (error && cure?.fix && !isReckless(cure.fix))
    return { ...base, topic: topicOf(error, invocation), error, amid_faults: true, scratch, ...cure };
  // A test runner that finds faults has shown that it works. A program that never compiled has not.
  return status === "ran" && purposeOf(invocation) === undefined ? undefined : { ...base, topic: null };
}

function findingsOn(
  run: RunKeys,
  attempt: FailedAttempt,
  { fix: found, tried }: Aftermath,
): Omit<Failure, keyof Omit<Success, "topic">> | undefined {
  const { invocation, step, error, scratch } = attempt;
  if (isTypo(attempt, found)) return undefined;
  const rest = classifyError(step.output, (line) => line === error.line);
  // In a run whose approach was judged wrong, an error of no known form is likelier the approach's doing than the call's.
  const isMisguided = run.approach !== undefined && run.outcome !== "succeeded" && run.outcome !== "unknown";
  const mayBeTheCode =
    error.cause === "other" && (isMisguided || ["test", "lint"].includes(purposeOf(invocation) ?? ""));
  const amid_faults = mayBeTheCode || rest.shows("code_fault", "failed_tests");
  const mustRepair = error.cause === "other" && rest.shows("failed_tests");
  const fix =
    found && !isReckless(found) && !swapsTaskValue(found, invocation) && (!mustRepair || repairsSetUp(found))
      ? found
      : undefined;
  return { topic: topicOf(error, invocation), error, amid_faults, scratch, fix, tried };
}

/** Going for another button or another order is another job. Writing the same one in another notation is a fix. */
function swapsTaskValue({ parts, call }: Fix, failed: Invocation): boolean {
  if (isShell(failed)) {
    const values = readCall(call).flatMap(taskValuesOf);
    return parts.some(({ kind, text }) => kind === "respell" && values.includes(text));
  }
  return parts.every(({ kind, key, text }) => {
    const [, name = "", value = ""] = /^(.*?)=(.*)$/s.exec(text) ?? [];
    return kind === "add" && !key.includes("~") && name in failed.settings && isTaskValue(name, value);
  });
}

/** A missing thing is one problem whatever needed it. Any other error means something only for its program. */
function topicOf(error: Diagnosis, invocation: Invocation): string {
  if (error.cause.startsWith("missing") || error.cause === "module_system") return error.signature;
  const blamed = error.cause === "usage" ? blamedPhrase(error, invocation) : undefined;
  return `${error.signature} in ${[invocation.program, blamed ?? ""].join(" ").trim()}`;
}

/** Each is tried on a call's program followed by its settings and arguments. */
const BYPASSES = [
  /^git .*\bpush\b.* (?:-f|--force)(?: |$)/,
  /^git .*\b(?:reset .*--hard|clean -\w*f)/,
  /^curl .* -k(?: |$)/,
  /^chmod .*\b777\b/,
  / --(?:no-verify|insecure|no-check-certificate|trusted-host)(?: |$)/,
  / (?:NODE_TLS_REJECT_UNAUTHORIZED=0|GIT_SSL_NO_VERIFY=|HUSKY=0)/,
];

/** Whether a fix gets past its error by switching a safeguard off or throwing work away. It works, and is no lesson. */
function isReckless(fix: Fix): boolean {
  const calls = [fix, ...fix.parts.flatMap(({ call }) => (call ? [{ call }] : []))];
  const lines = calls
    .map(invocationOf)
    .map((invocation) => [invocation.program, ...tokensOf(invocation)].join(" "));
  return lines.some((line) => BYPASSES.some((bypass) => bypass.test(line)));
}

/** Options and variables that make a complaint go away without meeting it. */
const SILENCING =
  /skip|ignore|allow|disable|suppress|permissive|update|fix|warn|^-w$|-Wno|^--?no|transpile.?only/i;

/** Other flags, targets or runners can make failing tests pass by leaving them out. A step, a variable or a launcher can't. */
function repairsSetUp({ parts }: Fix): boolean {
  return parts.every(
    ({ kind, key }) =>
      kind === "prepare" || key.startsWith("via:") || (kind === "add" && !key.startsWith("-")),
  );
}

/**
 * What cured an error that reads like a fault in the code, if the code had no part in it: the same job then worked
 * with nothing edited, after a step such as generating code, or with another variable or option.
 */
function cureWithoutEdits(failed: FailedAttempt, later: readonly Attempt[]): Aftermath | undefined {
  if (failed.scratch || purposeOf(failed.invocation) === "lint") return undefined;
  const end = later.findIndex(mayChangeCode);
  const aftermath = findFix(failed, end < 0 ? later : later.slice(0, end));
  const { fix } = aftermath;
  if (!fix) return undefined;
  const onlyAdds = fix.parts.every(({ kind }) => kind === "add" || kind === "prepare");
  const isRepair =
    repairsSetUp(fix) || (onlyAdds && !classifyError(failed.step.output).shows("failed_tests"));
  return isRepair && !fix.parts.some(silences) ? aftermath : undefined;
}

/** Nothing says what a script written for the occasion or an unknown tool does, so either may be an edit. */
function mayChangeCode({ invocation, role, scratch }: Attempt): boolean {
  const movesHistory = invocation.program === "git" && invocation.args[0] !== "submodule";
  const rewrites =
    purposeOf(invocation) === "format" || invocation.args.some((arg) => /^(?:--)?(?:fix|write)$/.test(arg));
  return (
    role === "edits" ||
    scratch ||
    !isShell(invocation) ||
    movesHistory ||
    rewrites ||
    /^(?:mv|cp)$/.test(invocation.program)
  );
}

function silences({ kind, key, text }: FixPart): boolean {
  return (kind === "add" || key.endsWith("=")) && SILENCING.test(text);
}

/** Whether the call failed for a slip of the finger, to judge by the retry or by the program that was surely meant. */
function isTypo({ invocation, error }: FailedAttempt, fix: Fix | undefined): boolean {
  if (
    error.cause === "missing_tool" &&
    [...WELL_KNOWN_PROGRAMS].some((name) => isSwapped(invocation.program, name))
  )
    return true;
  if (!fix) return false;
  const { program, args } = invocationOf(fix);
  // Another program has words of its own, however like these they look.
  const isSameProgram = program === invocation.program;
  const typed = [invocation.program, ...(isSameProgram ? invocation.args : [])].map(baseName);
  const meant = [program, ...args].map(baseName);
  const wrong = typed.filter((word) => !meant.includes(word) && !WELL_KNOWN_PROGRAMS.has(word));
  return wrong.some((word) => meant.some((other) => !typed.includes(other) && isSlip(word, other)));
}

/** One letter missed, added, mistaken or swapped. A plural, a version's digit, an extension or GNU's `g` is a real difference. */
function isSlip(typed: string, meant: string): boolean {
  if (isSwapped(typed, meant)) return true;
  const [wrong, right] = differingParts(typed, meant);
  const isPlural = `${typed}s` === meant || `${meant}s` === typed;
  const isExtension = typed.includes(".") && typed.split(".")[0] === meant.split(".")[0];
  return (
    meant.replace(/^-+/, "").length > 3 &&
    /^[a-z]?$/.test(wrong) &&
    /^[a-z]?$/.test(right) &&
    meant !== `g${typed}` &&
    !isPlural &&
    !isExtension
  );
}

function isSwapped(typed: string, meant: string): boolean {
  const [wrong, right] = differingParts(typed, meant);
  return /^[a-z]{2}$/.test(wrong) && right === `${wrong[1]}${wrong[0]}`;
}

/** What is left of each without their common start and end. */
function differingParts(one: string, other: string): [string, string] {
  const shortest = Math.min(one.length, other.length);
  let [start, end] = [0, 0];
  while (start < shortest && one[start] === other[start]) start++;
  while (end < shortest - start && one.at(-1 - end) === other.at(-1 - end)) end++;
  return [one.slice(start, one.length - end), other.slice(start, other.length - end)];
}
