import { digest } from "../../core/digest.ts";
import type { Case, Diagnosis, Failure, Success } from "../../core/records/case.ts";
import type { RecordedRun } from "../../core/records/run.ts";
import { callOf, type Invocation } from "../calls/invocation.ts";
import { tokensOf } from "../calls/patterns.ts";
import { purposeOf } from "../calls/roles.ts";
import { linesOf, showsCodeFault, showsFailedTests } from "../errors/diagnose.ts";
import { type Attempt, type FailedAttempt, hasFailed } from "./attempts.ts";
import { type Aftermath, findFix, HORIZON } from "./find-fix.ts";
import { isReckless } from "./is-reckless.ts";
import { isTypo } from "./is-typo.ts";
import { blamedPhrase } from "./naming.ts";
import { cureWithoutEdits, repairsSetUp } from "./set-up-repairs.ts";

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
  const lines = linesOf(step.output).filter((line) => line !== error.line);
  // In a run whose approach was judged wrong, an error of no known form is likelier the approach's doing than the call's.
  const isMisguided = run.approach !== undefined && run.outcome !== "succeeded" && run.outcome !== "unknown";
  const mayBeTheCode =
    error.cause === "other" && (isMisguided || ["test", "lint"].includes(purposeOf(invocation) ?? ""));
  const amid_faults = mayBeTheCode || showsCodeFault(lines) || showsFailedTests(lines);
  const mustRepair = error.cause === "other" && showsFailedTests(lines);
  const fix = found && !isReckless(found) && (!mustRepair || repairsSetUp(found)) ? found : undefined;
  return { topic: topicOf(error, invocation), error, amid_faults, scratch, fix, tried };
}

/** A missing thing is one problem whatever needed it. Any other error means something only for its program. */
function topicOf(error: Diagnosis, invocation: Invocation): string {
  if (error.cause.startsWith("missing") || error.cause === "module_system") return error.signature;
  const blamed = error.cause === "usage" ? blamedPhrase(error, invocation) : undefined;
  return `${error.signature} in ${[invocation.program, blamed ?? ""].join(" ").trim()}`;
}
