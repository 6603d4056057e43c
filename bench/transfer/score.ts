import type { Result } from "./phases.ts";

export interface Score {
  tasks: number;
  /** Shares of the tasks. */
  wrong: number;
  rightFirst: number;
  solved: number;
  /** Failed attempts, in all. */
  wasted: number;
}

export function scoreOf(results: readonly Result[]): Score {
  const share = (holds: (result: Result) => boolean): number => results.filter(holds).length / results.length;
  return {
    tasks: results.length,
    wrong: share(({ offeredWrong }) => offeredWrong),
    rightFirst: share(({ rightFirst }) => rightFirst),
    solved: share(({ solved }) => solved),
    wasted: results.reduce((sum, { wasted }) => sum + wasted, 0),
  };
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

/** A Markdown table with a row for each score. */
export function scoreTable(heading: string, scores: readonly [string, Score][]): string {
  const rows = scores.map(([name, { tasks, wrong, rightFirst, wasted, solved }]) =>
    [name, tasks, percent(wrong), percent(rightFirst), wasted, percent(solved)].join(" | "),
  );
  const head = `${heading} | Tasks | Wrong fix offered | Right fix first | Wasted attempts | Solved`;
  return [head, "--- | ---: | ---: | ---: | ---: | ---:", ...rows].map((row) => `| ${row} |`).join("\n");
}
