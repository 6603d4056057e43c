import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { replaySessions } from "./sessions/replay-sessions.ts";
import { compareWarnings } from "./warnings/compare-warnings.ts";

const USAGE = `Usage: npm run bench:replay -- --data DIR [--project NAME]... [--sessions N] [--sample N] [--seed N] [--keep DIR] [--verbose]
       npm run bench:replay -- --data DIR --set swe-bench|claude-stream [--folds 3] [--test DIR] [--verbose]
DIR holds sessions/, or SET/runs. docs/benchmarks/replay.md describes both.`;

const { values } = parseArgs({
  options: {
    data: { type: "string" },
    project: { type: "string", multiple: true },
    sessions: { type: "string", default: "Infinity" },
    sample: { type: "string", default: "0" },
    seed: { type: "string", default: "1" },
    keep: { type: "string" },
    set: { type: "string" },
    test: { type: "string" },
    folds: { type: "string", default: "3" },
    verbose: { type: "boolean", default: false },
  },
});
const { data, set, seed, keep, test, verbose } = values;
const [sessions = 0, sample = 0, folds = 0] = [values.sessions, values.sample, values.folds].map(Number);
const folder =
  data === undefined ? undefined : join(data, ...(set === undefined ? ["sessions"] : [set, "runs"]));
if (data === undefined || !folder || !existsSync(folder) || !(sessions >= 1 && sample >= 0 && folds >= 2)) {
  console.error(USAGE);
  process.exit(2);
}

if (set === undefined)
  await replaySessions(folder, { projects: values.project, sessions, sample, seed, keep, verbose });
else await compareWarnings(set, { data, test, folds, verbose });
