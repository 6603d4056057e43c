import { join } from "node:path";
import { countingBaseline } from "./counting-baseline.ts";
import { hardwonWarner } from "./hardwon-warner.ts";
import { learnAll } from "./learn-all.ts";
import { loadRuns, type ReplayedRun } from "./load-runs.ts";
import { addScores, NO_SCORE, replay, type Warner } from "./replay.ts";

const ARMS: Record<string, (training: ReplayedRun[]) => Promise<Warner>> = {
  Hardwon: hardwonWarner,
  "Counting, all projects": async (training) => countingBaseline(training, () => ""),
  "Counting, per project": async (training) => countingBaseline(training, ({ project }) => project ?? ""),
};

interface Options {
  data: string;
  /** Another data folder, whose runs are replayed in place of cross-validation. */
  test?: string | undefined;
  folds: number;
  verbose: boolean;
}

/** Learns from some of a set's runs, and scores the cautions given before each call of the others. */
export async function compareWarnings(set: string, { data, test, folds, verbose }: Options): Promise<void> {
  // Peak memory never falls, so it is measured before any run is held for replay.
  await learnAll(set, runsIn(data, set));
  const runs = await loadRuns(runsIn(data, set));
  const splits =
    test === undefined
      ? crossValidation(runs, folds)
      : [{ training: runs, test: await loadRuns(runsIn(test, set)) }];
  console.log(`\n${set}, ${test === undefined ? `${folds}-fold cross-validation` : "separate test runs"}`);
  await compareArms(splits, verbose);
}

interface Split {
  training: ReplayedRun[];
  test: ReplayedRun[];
}

function runsIn(folder: string, set: string): string {
  return join(folder, set, "runs");
}

function crossValidation(runs: ReplayedRun[], folds: number): Split[] {
  return Array.from({ length: folds }, (_, fold) => ({
    training: runs.filter((_run, index) => index % folds !== fold),
    test: runs.filter((_run, index) => index % folds === fold),
  }));
}

async function compareArms(splits: Split[], verbose: boolean): Promise<void> {
  const table: Record<string, object> = {};
  for (const [name, train] of Object.entries(ARMS)) {
    let score = NO_SCORE;
    for (const { training, test } of splits) {
      const warner = await train(training);
      score = addScores(score, await replay(warner, test));
      await warner.close?.();
    }
    const { warnings, right, foreseen, wrong } = score;
    const precision = warnings === 0 ? "n/a" : `${((100 * right) / warnings).toFixed(1)}%`;
    table[name] = { warnings, right, precision, "failed calls foreseen": foreseen };
    if (verbose && name === "Hardwon") for (const line of wrong) console.log(`  wrong: ${line}`);
  }
  console.table(table);
}
