import type { TrialRunner } from "../../core/ports/trial-runner.ts";

export function localTrialRunner(): TrialRunner {
  return {};
}
