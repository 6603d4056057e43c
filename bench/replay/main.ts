import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { countingBaseline } from "./counting-baseline.ts";
import { hardwonWarner } from "./hardwon-warner.ts";
import { learnAll } from "./learn-all.ts";
import { loadRuns, type ReplayedRun } from "./load-runs.ts";
import { addScores, NO_SCORE, replay, type Warner } from "./replay.ts";

const USAGE =
  "Usage: npm run bench:replay -- --data DIR [--folds 3] [--set swe-bench] [--test DIR] [--verbose]";
const SETS = ["swe-bench", "claude-stream"];

const ARMS: Record<string, (training: ReplayedRun[]) => Promise<Warner>> = {
  Hardwon: hardwonWarner,
  "Counting, all projects": async (training) => countingBaseline(training, () => ""),
  "Counting, per project": async (training) => countingBaseline(training, ({ project }) => project ?? ""),
};

const { values: options } = parseArgs({
  options: {
    data: { type: "string" },
    test: { type: "string" },
    folds: { type: "string", default: "3" },
    set: { type: "string", multiple: true, default: SETS },
    verbose: { type: "boolean", default: false },
  },
});
const folds = Number(options.folds);
const sets = options.set.filter((set) => options.data !== undefined && existsSync(runsIn(options.data, set)));
if (options.data === undefined || sets.length === 0 || !Number.isInteger(folds) || folds < 2) {
  console.error(
    `${USAGE}\nDIR holds ${SETS.map((set) => `${set}/runs`).join(" or ")}, and there are 2 folds or more.`,
  );
  process.exit(2);
}

// Peak memory never falls, so it is measured before any run is held for replay.
for (const set of sets) await learnAll(set, runsIn(options.data, set));
for (const set of sets) {
  const runs = await loadRuns(runsIn(options.data, set));
  const splits =
    options.test === undefined
      ? crossValidation(runs)
      : [{ training: runs, test: await loadRuns(runsIn(options.test, set)) }];
  console.log(
    `\n${set}, ${options.test === undefined ? `${folds}-fold cross-validation` : "separate test runs"}`,
  );
  await compareArms(splits);
}

interface Split {
  training: ReplayedRun[];
  test: ReplayedRun[];
}

function runsIn(folder: string, set: string): string {
  return join(folder, set, "runs");
}

function crossValidation(runs: ReplayedRun[]): Split[] {
  return Array.from({ length: folds }, (_, fold) => ({
    training: runs.filter((_run, index) => index % folds !== fold),
    test: runs.filter((_run, index) => index % folds === fold),
  }));
}

async function compareArms(splits: Split[]): Promise<void> {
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
    if (options.verbose && name === "Hardwon") for (const line of wrong) console.log(`  wrong: ${line}`);
  }
  console.table(table);
}
