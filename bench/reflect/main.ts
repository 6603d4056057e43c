import { join } from "node:path";
import { parseArgs } from "node:util";
import { describeSummary } from "../../src/core/records/summary.ts";
import { count } from "../../src/core/wording.ts";
import { timeAudit } from "./audit-scale.ts";
import { recordedModel, scoreChanges } from "./changed-facts.ts";
import { replayContinuity } from "./continuity.ts";
import { readPairs, scorePairs } from "./pairs.ts";
import { auditLocomo, auditRuns } from "./real-conflicts.ts";
import { measureSummaries, summaryRows } from "./summaries.ts";

const { values } = parseArgs({
  options: {
    data: { type: "string" },
    only: { type: "string" },
    misses: { type: "boolean" },
    show: { type: "string", default: "0" },
    sessions: { type: "string", multiple: true },
    seed: { type: "string", default: "1" },
  },
});

const PARTS: Record<string, () => Promise<void>> = { pairs, changes, real, summaries, continuity, scale };

async function pairs(): Promise<void> {
  const first = readPairs("first");
  const sets = {
    "tuned on": [...first.filter((_, index) => index % 4 !== 3), ...readPairs("second")],
    "set aside": first.filter((_, index) => index % 4 === 3),
    fresh: readPairs("fresh"),
    third: readPairs("third"),
    fourth: readPairs("fourth"),
    "fifth, never tuned on": readPairs("fifth"),
  };
  const share = (part: number, whole: number): string =>
    `${((100 * part) / whole).toFixed(1)}% (${part}/${whole})`;
  for (const [name, set] of Object.entries(sets)) {
    const { real, reported, found, right, misses } = await scorePairs(set);
    console.log(
      `${name}, ${count(set.length, "model-labelled pair")}: ${share(found, reported)} of reports are real, ` +
        `${share(found, real)} of conflicts are found, ${share(right, found)} have the right kind and action`,
    );
    if (values.misses) for (const miss of misses) console.log(`  ${miss}`);
  }
}

async function changes(): Promise<void> {
  for (const [set, model] of [["first"], ["second"], ["third"], ["third", recordedModel("third")]] as const) {
    const { cases, staleFirst, newFirst, marked, displaced, wronglyMarked } = await scoreChanges(set, model);
    console.log(
      `${set}${model ? " with a model" : ""}, ${count(cases, "changed fact")}: stale first in ${staleFirst.length}, new first in ${newFirst}, ` +
        `stale marked in ${marked}, another remark marked in ${wronglyMarked}; unchanged and not first in ${displaced.length}`,
    );
    if (values.misses) for (const miss of [...staleFirst, ...displaced]) console.log(`  ${miss}`);
  }
}

async function real(): Promise<void> {
  const { data } = values;
  if (data === undefined) return console.log("Pass --data DIR to audit LoCoMo and the agents' runs.");
  const audits = [
    () => auditLocomo(data),
    () => auditRuns("Claude runs", join(data, "claude-stream")),
    () => auditRuns("SWE-bench runs", join(data, "swe-bench", "runs")),
    ...["entire-cli", "cyspbot"].map((name) => () => auditRuns(name, join(data, "sessions", name), name)),
  ];
  for (const audit of audits) {
    const { name, facts, unread, reports } = await audit();
    console.log(
      `${name}: ${count(facts, "fact")}, ${count(unread, "unread statement")}, ${count(reports.length, "conflict")}`,
    );
    for (const report of reports) console.log(report);
  }
}

async function summaries(): Promise<void> {
  if (values.data === undefined) return console.log("Pass --data DIR to summarise the Claude runs.");
  const measured = await measureSummaries(values.data);
  const shown = Math.min(Number(values.show), measured.length);
  for (let index = 0; index < shown; index++) {
    const one = measured[Math.floor((index * measured.length) / shown)];
    if (one)
      console.log(`== ${one.session_id}, ${one.session_size} characters\n${describeSummary(one.summary)}\n`);
  }
  for (const { measure, result } of summaryRows(measured)) console.log(`${measure}: ${result}`);
}

async function continuity(): Promise<void> {
  if (!values.sessions) return console.log("Pass --sessions DIR to replay one project's transcripts.");
  for (const folder of values.sessions) await replayContinuity(folder, Number(values.show), values.seed);
}

async function scale(): Promise<void> {
  const [small, large] = [await timeAudit(10_000), await timeAudit(100_000)];
  console.log(
    `audit of 10,000 memories: ${small.milliseconds.toFixed(0)} ms, ${count(small.conflicts, "conflict")}`,
  );
  console.log(
    `audit of 100,000 memories: ${large.milliseconds.toFixed(0)} ms, ${count(large.conflicts, "conflict")}`,
  );
  console.log(`ratio: ${(large.milliseconds / small.milliseconds).toFixed(1)}`);
}

if (values.only !== undefined && !(values.only in PARTS)) {
  throw new Error(`--only takes one of: ${Object.keys(PARTS).join(", ")}`);
}
for (const [name, run] of Object.entries(PARTS)) if ((values.only ?? name) === name) await run();
