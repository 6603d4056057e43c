import { readCall } from "../../../src/calls/read-call.ts";
import type { ToolCall } from "../../../src/core/records/run.ts";
import type { ReplayedRun } from "./load-runs.ts";
import type { Warner } from "./replay.ts";

const LEAST_USES = 2;

/** Warns when a call's program failed in at least half of its earlier uses within the same scope. */
export function countingBaseline(
  training: readonly ReplayedRun[],
  scopeOf: (run: ReplayedRun) => string,
): Warner {
  const tallies = new Map<string, { uses: number; failures: number }>();
  const keyOf = (run: ReplayedRun, call: ToolCall): string => `${scopeOf(run)} ${programOf(call)}`;
  for (const run of training) {
    for (const step of run.steps) {
      const key = keyOf(run, step);
      const { uses = 0, failures = 0 } = tallies.get(key) ?? {};
      tallies.set(key, { uses: uses + 1, failures: failures + Number(!step.ok) });
    }
  }
  return {
    async warn(run, call) {
      const key = keyOf(run, call);
      const { uses = 0, failures = 0 } = tallies.get(key) ?? {};
      return uses >= LEAST_USES && 2 * failures >= uses ? [key] : [];
    },
  };
}

/** The baseline gets Hardwon's parser, so that it too sees past `cd` and `python -m`. */
function programOf(call: ToolCall): string {
  return readCall(call).find(({ program }) => program !== "cd")?.program ?? call.tool;
}
