import { headOf, readCall, roleOf, verdictOn } from "../../calls/index.ts";
import type { Diagnosis } from "../../core/records/case.ts";
import type { Step } from "../../core/records/run.ts";

export interface ReadStep<Given extends Step = Step> {
  step: Given;
  /** What it runs, such as `npm test`, without the options that a retry might change. */
  jobs: string[];
  /** Also judged by its output, since a failure behind a pipe is recorded as a success. */
  worked: boolean;
  /** Why it could not do its job. A failing test has none. */
  error: Diagnosis | undefined;
}

export function readStep<Given extends Step>(step: Given): ReadStep<Given> {
  const invocations = readCall(step);
  const { status, error } = verdictOn(step, invocations);
  const running = invocations.filter((one) => roleOf(one) === "runs");
  const jobs = running.map((one) => [one.program, ...headOf(one)].join(" "));
  return { step, jobs, worked: step.ok && status === "worked", error };
}
