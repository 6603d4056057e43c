import type { ToolCall } from "../../../src/core/records/run.ts";
import { excerpt } from "../../../src/core/wording.ts";
import type { ReplayedRun } from "./load-runs.ts";

/** Something that has learned from some runs, and warns about calls in others. */
export interface Warner {
  /** A name for each reason to expect that the call will fail. */
  warn(run: ReplayedRun, call: ToolCall): Promise<string[]>;
  close?(): Promise<void>;
}

export interface Score {
  /** Counted once per reason and run, at the first call that draws it. */
  warnings: number;
  /** The warnings whose call then failed. */
  right: number;
  /** Every failed call that drew a warning. */
  foreseen: number;
  wrong: string[];
}

export const NO_SCORE: Score = { warnings: 0, right: 0, foreseen: 0, wrong: [] };

export async function replay(warner: Warner, runs: readonly ReplayedRun[]): Promise<Score> {
  const score: Score = { ...NO_SCORE, wrong: [] };
  for (const run of runs) {
    const given = new Set<string>();
    for (const { tool, input, ok } of run.steps) {
      const reasons = await warner.warn(run, { tool, input });
      if (reasons.length > 0 && !ok) score.foreseen++;
      for (const reason of reasons.filter((name) => !given.has(name))) {
        given.add(reason);
        score.warnings++;
        if (ok) score.wrong.push(`${reason}: ${excerpt(JSON.stringify(input), 140)}`);
        else score.right++;
      }
    }
  }
  return score;
}

export function addScores(a: Score, b: Score): Score {
  return {
    warnings: a.warnings + b.warnings,
    right: a.right + b.right,
    foreseen: a.foreseen + b.foreseen,
    wrong: [...a.wrong, ...b.wrong],
  };
}
