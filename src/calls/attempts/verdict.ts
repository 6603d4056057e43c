import type { Diagnosis } from "../../core/records/case.ts";
import type { Step } from "../../core/records/run.ts";
import { classifyError, type ErrorReport } from "../errors/classify-error.ts";
import type { Invocation } from "../invocation.ts";
import { roleOf as usualRoleOf } from "../roles.ts";
import type { RoleOf, Status } from "./attempts.ts";
import { isNamedBy } from "./naming.ts";

/** Which invocation of a step went wrong, and how. `culprit` is past the end if none did, and -1 if it can't be told. */
export interface Verdict {
  culprit: number;
  status: Status;
  error?: Diagnosis;
  fault?: Diagnosis;
}

/** What hosts answer when a call was only started. */
const STILL_RUNNING = /^(?:Command|Process) (?:is )?(?:running|started) in (?:the )?background/i;

/** A call that exits with an error only because its work was done already. */
const NOTHING_TO_DO = /^(?:nothing (?:added )?to commit|no changes added to commit|No stash entries found)/m;

/** Reads the output as well as the flag, since a failure behind a pipe is recorded as a success. */
export function verdictOn(
  step: Step,
  invocations: readonly Invocation[],
  roleOf: RoleOf = usualRoleOf,
): Verdict {
  if (STILL_RUNNING.test(step.output) || NOTHING_TO_DO.test(step.output))
    return { culprit: -1, status: "unknown" };
  const fine: Verdict = { culprit: invocations.length, status: "worked" };
  const suspects = invocations.filter((one) => roleOf(one) === "runs" && (one.hidden || !step.ok));
  const last = suspects.at(-1);
  if (!last) return step.ok ? fine : { culprit: -1, status: "unknown" };
  const bystanders = invocations.filter((one) => !suspects.includes(one));
  const report = classifyError(step.output, (line) => bystanders.some((one) => isSaidBy(one, line)));
  const lines = report.lines();
  const on = (suspect: Invocation, status: Status, error?: Diagnosis): Verdict => ({
    culprit: invocations.indexOf(suspect),
    status,
    error,
  });

  const harmless = bystanders.filter((one) => roleOf(one) === "looks" || one.program === "cd");
  const errors = report.known().filter((error) => isAboutTheCall(error, suspects, harmless));
  for (const error of errors) {
    const named = suspects.find((suspect) => isNamedBy(error, suspect));
    if (named) return on(named, "failed", error);
  }
  const error = lines.some((line) => line.startsWith("Traceback ")) ? errors.at(-1) : errors[0];
  if (error) return on(last, "failed", error);
  const onlyTestsFailed = report.shows("failed_tests") && (step.ok || !report.shows("labelled_error"));
  if (report.shows("code_fault")) return { ...on(last, "ran"), fault: faultIn(report, last) };
  if (onlyTestsFailed) return on(last, "ran");
  if (step.ok) return report.shows("labelled_error") ? on(last, "unknown") : fine;

  const speaker = suspects.find((suspect) => lines.some((line) => isSaidBy(suspect, line))) ?? last;
  const unknown = report.unknown([...speaker.args, ...Object.values(speaker.settings)]);
  // A command that ends in `grep` fails when nothing matches, whatever came before.
  const endsByLooking =
    (speaker.hidden || speaker !== invocations.at(-1)) &&
    !report.shows("labelled_error") &&
    !lines.some((line) => isSaidBy(speaker, line));
  return unknown && !endsByLooking ? on(speaker, "failed", unknown) : on(speaker, "unknown");
}

/** An assertion is always about the code. A compiler's or a runtime's complaint may yet prove to be about the set-up. */
function faultIn(report: ErrorReport, { args }: Invocation): Diagnosis | undefined {
  return report.lines().some((line) => /assert|expect\(|^Expected: /i.test(line))
    ? undefined
    : report.unknown(args);
}

function isSaidBy({ program }: Invocation, line: string): boolean {
  return line.startsWith(`${program}:`);
}

function isAboutTheCall(error: Diagnosis, suspects: Invocation[], harmless: Invocation[]): boolean {
  if (suspects.some((suspect) => isNamedBy(error, suspect))) return true;
  if (error.cause === "usage") return !classifyError(error.line).shows("code_fault");
  // A shell that lacks one of its own hooks complains before every command.
  if (error.cause === "missing_tool" && error.subject?.startsWith("_")) return false;
  return !harmless.some((one) => isNamedBy(error, one));
}
