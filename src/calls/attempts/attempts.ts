import type { Diagnosis } from "../../core/records/case.ts";
import type { RecordedStep, Step } from "../../core/records/run.ts";
import { baseName, type Invocation, isShell } from "../invocation.ts";
import { headOf, isInterpreter } from "../patterns.ts";
import { readCall } from "../read-call.ts";
import { isInlineCode, type Role, roleOf } from "../roles.ts";
import { verdictOn } from "./verdict.ts";

/**
 * How an invocation ended. One that `ran` did its job and found the code wanting, as a failing test does.
 * One that `failed` could not do its job. It is `unknown` when the step's record doesn't show.
 */
export type Status = "worked" | "ran" | "failed" | "unknown";

/** One invocation of a run, with how it ended. */
export interface Attempt {
  invocation: Invocation;
  role: Role;
  step: RecordedStep;
  status: Status;
  error?: Diagnosis;
  /** What a call that `ran` complained of. It is taken to be the code's fault, unless the run shows otherwise. */
  fault?: Diagnosis;
  /** It runs code that was written for the occasion. */
  scratch: boolean;
}

export type FailedAttempt = Attempt & { error: Diagnosis };

/** A run as one list of invocations, so that `a && b` reads like `a` followed by `b`. Those that only look are left out. */
export function attemptsOf(steps: readonly RecordedStep[]): Attempt[] {
  const roleOf = rolesInRun(steps);
  const created = new Set<string>();
  const attempts: Attempt[] = [];
  for (const step of steps.filter(({ aborted }) => !aborted)) {
    const invocations = readCall(step);
    if (invocations.every((invocation) => roleOf(invocation) === "looks")) continue;
    const { culprit, ...ending } = verdictOn(step, invocations, roleOf);
    for (const [index, invocation] of invocations.entries()) {
      const role = roleOf(invocation);
      if (role === "looks") continue;
      if (!/edit|replace/i.test(invocation.tool) && role === "edits") {
        for (const file of invocation.writes) created.add(baseName(file));
      }
      const attempt = { invocation, role, step, scratch: isScratch(invocation, created) };
      if (index === culprit) attempts.push({ ...attempt, ...ending });
      else attempts.push({ ...attempt, status: statusBeside(attempt, index < culprit) });
    }
  }
  return attempts;
}

export function hasFailed(attempt: Attempt): attempt is FailedAttempt {
  return attempt.error !== undefined;
}

/** What came before the culprit worked, or the shell would not have got that far. What came after may not have run. */
function statusBeside({ step, invocation, role }: Omit<Attempt, "status">, isBefore: boolean): Status {
  const mayHaveFailed = !step.ok && invocation.hidden && role === "runs";
  return isBefore && !mayHaveFailed ? "worked" : "unknown";
}

function isScratch(invocation: Invocation, created: ReadonlySet<string>): boolean {
  if (!isInterpreter(invocation.program)) return false;
  return isInlineCode(invocation) || created.has(baseName(headOf(invocation)[0] ?? ""));
}

export type RoleOf = (invocation: Invocation) => Role;

/** How the GNU, BSD and BusyBox utilities refuse one another's options. The last is BSD's `sed` misreading `-i`. */
const REFUSED_OPTION =
  /^(\w+): (?:(?:illegal|invalid|unrecogni[sz]ed|unknown) option\b|-\w+: unknown primary|\d+: "[\w./-]+": )/m;

/**
 * The role of each invocation in one run. A utility that only looks or edits is no culprit, unless it refused an
 * option: systems differ in those, so it then counts as running, with that call's operands, throughout the run.
 */
function rolesInRun(steps: readonly Step[]): RoleOf {
  const refused = steps.flatMap((step) => {
    const program = step.ok ? undefined : REFUSED_OPTION.exec(step.output)?.[1];
    return program === undefined
      ? []
      : readCall(step).filter((one) => isShell(one) && one.program === program);
  });
  const isAnotherGo = (one: Invocation): boolean =>
    refused.some(({ program, args }) => program === one.program && mayRetry(args, one.args));
  return (invocation) => (isAnotherGo(invocation) ? "runs" : roleOf(invocation));
}

function mayRetry(refused: readonly string[], args: readonly string[]): boolean {
  return (
    !args.includes("--help") &&
    (args.at(-1) === refused.at(-1) || (args.length > 0 && args.every((arg) => arg.startsWith("-"))))
  );
}
