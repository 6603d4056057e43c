import type { Result } from "./phases.ts";

export interface Score {
  tasks: number;
  /** Shares of the tasks. */
  wrong: number;
  wrongFirst: number;
  rightFirst: number;
  other: number;
  solved: number;
  /** Failed attempts, in all. */
  wasted: number;
}

export function scoreOf(results: readonly Result[]): Score {
  const share = (holds: (result: Result) => boolean): number => results.filter(holds).length / results.length;
  return {
    tasks: results.length,
    wrong: share(({ offeredWrong }) => offeredWrong),
    wrongFirst: share(({ wrongFirst }) => wrongFirst),
    other: share(({ offeredOther }) => offeredOther),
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
  const rows = scores.map(([name, { tasks, wrong, wrongFirst, rightFirst, other, wasted, solved }]) =>
    [name, tasks, ...[wrong, wrongFirst, rightFirst, other].map(percent), wasted, percent(solved)].join(
      " | ",
    ),
  );
  const head = `${heading} | Tasks | Wrong fix offered | Wrong fix first | Right fix first | Other advice | Wasted attempts | Solved`;
  return [head, `---${" | ---:".repeat(7)}`, ...rows].map((row) => `| ${row} |`).join("\n");
}
