import type { Diagnosis } from "../../core/records/case.ts";
import type { RecordedStep } from "../../core/records/run.ts";
import { baseName, type Invocation } from "../invocation.ts";
import { headOf, isInterpreter } from "../patterns.ts";
import { readCall } from "../read-call.ts";
import { isInlineCode, type Role } from "../roles.ts";
import { rolesInRun } from "./roles-in-run.ts";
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
