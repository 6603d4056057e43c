import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { fill, median, recallTimes, writeRate } from "./measure.ts";
import { mem0 } from "./mem0.ts";
import type { Probe } from "./probe.ts";
import { hardwon, type Subject } from "./subjects.ts";
import { readWorkload } from "./workload.ts";

const USAGE = `Usage: npm run bench:speed -- --data DIR [--only peer|scale] [--million]
  --data DIR  holds locomo/*.json, whose turns are the texts and whose questions are the queries
  --million   also fills a store with 1,000,000 memories, which takes 2 GB of disk`;

/** The subjects take turns, so that whatever else the machine does falls on all of them. */
const ROUNDS = 10;
const BESIDE_PEER = 10_000;

const { values: flags } = parseArgs({
  options: { data: { type: "string" }, only: { type: "string" }, million: { type: "boolean" } },
});
if (!flags.data) {
  console.error(USAGE);
  process.exit(2);
}
const { data } = flags;
const workload = readWorkload(data);
const folder = mkdtempSync(join(tmpdir(), "hardwon-speed-"));

try {
  console.log(`${cpus().length} cores, ${process.platform} ${process.arch}, Node ${process.versions.node}\n`);
  if (flags.only !== "scale") await besidePeer();
  if (flags.only !== "peer") await atScale();
} finally {
  rmSync(folder, { recursive: true, force: true });
}

async function besidePeer(): Promise<void> {
  const peer = await mem0(folder);
  const subjects = [
    peer,
    await hardwon(join(folder, "keywords.db"), { vectors: false }),
    await hardwon(join(folder, "hybrid.db"), { vectors: true }),
    await hardwon(join(folder, "facts.db"), { vectors: false, infer: true }),
  ];
  let written = 0;

  async function inRounds(
    measure: (subject: Subject, round: number) => Promise<number[]>,
  ): Promise<number[]> {
    const samples = subjects.map((): number[] => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, subject] of subjects.entries())
        samples[index]?.push(...(await measure(subject, round)));
    }
    return samples.map(median);
  }

  async function writeRow(title: string, perRound: number, batch: number): Promise<void> {
    const [theirs = 0, ...ours] = await inRounds(async (subject, round) => [
      await writeRate(subject, workload.texts(written + round * perRound, perRound), batch),
    ]);
    written += ROUNDS * perRound;
    row(title, whole(theirs), ...ours.map((rate) => `${whole(rate)} (${(rate / theirs).toFixed(1)}×)`));
  }

  head("Measure", "mem0", "Hardwon, keywords", "Hardwon, hybrid", "Hardwon, keywords and facts");
  await writeRow("Durable single writes a second", 300, 1);
  await writeRow("Durable writes a second, 100 to a call", 500, 100);
  for (const subject of subjects) await fill(subject, workload, written, BESIDE_PEER);
  const [theirs = 0, ...ours] = await inRounds((subject, round) => {
    const asked = workload.queries.slice(round * 60, (round + 1) * 60);
    return recallTimes(subject, subject === peer ? asked.slice(0, 3) : asked, "large");
  });
  row(
    "Recall p50 at 10,000 memories",
    time(theirs),
    ...ours.map((p50) => `${time(p50)} (${whole(theirs / p50)}×)`),
  );
  for (const subject of subjects) await subject.close();
  console.log();
}

async function atScale(): Promise<void> {
  const report = (title: string, db: string, user: string): number[] => {
    const command = [
      ...process.execArgv,
      fileURLToPath(new URL("probe.ts", import.meta.url)),
      data,
      db,
      user,
    ];
    const probes = ["keywords", "hybrid"].map(
      (mode): Probe => JSON.parse(execFileSync(process.execPath, [...command, mode], { encoding: "utf8" })),
    );
    const p50s = probes.map(({ p50 }) => p50);
    const peak = Math.max(...probes.map(({ megabytes }) => megabytes));
    row(title, ...[...p50s, ...probes.map(({ first }) => first)].map(time), `${whole(peak)} MB`);
    return p50s;
  };
  const write = async (db: string, work: (subject: Subject) => Promise<unknown>): Promise<void> => {
    const subject = await hardwon(db, { vectors: true });
    await work(subject);
    await subject.close();
  };
  const [alone, shared] = [join(folder, "alone.db"), join(folder, "shared.db")];

  head(
    "Memories",
    "Keywords p50",
    "Hybrid p50",
    "First recall, keywords",
    "First recall, hybrid",
    "Peak resident",
  );
  await write(alone, (subject) => subject.write(workload.texts(0, 1000), "small"));
  await write(shared, (subject) => fill(subject, workload, 0, 100_000, 5));
  report("1,000, alone in the store", alone, "small");
  report("1,000, among another user's 100,000", shared, "small");
  const smaller = report("100,000", shared, "large");
  if (!flags.million) return;

  await write(shared, (subject) => fill(subject, workload, 100_000, 1_000_000));
  report("1,000, among another user's 1,000,000", shared, "small");
  const larger = report("1,000,000", shared, "large");
  const growth = larger.map((p50, index) => `${(p50 / (smaller[index] as number)).toFixed(1)}×`);
  row("1,000,000 against 100,000", ...growth, "", "", "");
}

function head(...titles: string[]): void {
  row(...titles);
  row(...titles.map(() => "---"));
}

function row(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

function whole(amount: number): string {
  return Math.round(amount).toLocaleString("en-US");
}

function time(milliseconds: number): string {
  return `${milliseconds < 20 ? milliseconds.toFixed(2) : whole(milliseconds)} ms`;
}
