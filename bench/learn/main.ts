import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const CLI = fileURLToPath(new URL("../../dist/bin/cli.js", import.meta.url));

/** Loaded into each measured process. Its CPU time is that of all its threads, the compiler's and the collector's too. */
const REPORT_USAGE = `process.on("exit", () =>
  require("node:fs").writeFileSync(process.env.USAGE_FILE, JSON.stringify(process.resourceUsage())));`;
const ONLY_PARSE = `for (const file of process.argv.slice(1))
  for (const line of require("node:fs").readFileSync(file, "utf8").split("\\n")) if (line) JSON.parse(line);`;

interface Usage {
  seconds: number;
  megabytes: number;
  store_bytes: number;
}

const { values } = parseArgs({
  options: {
    data: { type: "string" },
    project: { type: "string", default: "entire-cli" },
    rounds: { type: "string", default: "3" },
  },
});
if (!values.data)
  throw new Error("Give --data DIR, where DIR/sessions/<project>/ holds transcripts as .jsonl.");

const folder = resolve(values.data, "sessions", values.project);
const all = readdirSync(folder)
  .filter((name) => name.endsWith(".jsonl"))
  .sort()
  .map((name) => join(folder, name));

console.log(
  "| Sessions | MB of JSON | Parsing alone, CPU s | `learn`, CPU s | Ratio | Peak memory, MB | Store, bytes |",
);
console.log("|---|---|---|---|---|---|---|");
for (const files of [all.filter((_, index) => index % 10 === 0), all]) {
  const rounds = Array.from({ length: Number(values.rounds) }, () => ({
    parsing: measure(["-e", ONLY_PARSE, ...files]),
    learning: measure([CLI, "learn", ...files, "--db", "store.db"]),
  }));
  const parsing = median(rounds.map((round) => round.parsing));
  const learning = median(rounds.map((round) => round.learning));
  const cells = [
    files.length,
    (files.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6).toFixed(1),
    parsing.seconds.toFixed(2),
    learning.seconds.toFixed(1),
    `${Math.round(learning.seconds / parsing.seconds)}×`,
    Math.round(learning.megabytes),
    learning.store_bytes.toLocaleString("en"),
  ];
  console.log(`| ${cells.join(" | ")} |`);
}

/** Runs Node in an empty home. */
function measure(args: string[]): Usage {
  const home = mkdtempSync(join(tmpdir(), "hardwon-learn-"));
  try {
    const [reporter, report] = [join(home, "report.cjs"), join(home, "usage.json")];
    writeFileSync(reporter, REPORT_USAGE);
    const env = { PATH: process.env.PATH, HOME: home, HARDWON_HOME: home, USAGE_FILE: report };
    const { status, stderr } = spawnSync(process.execPath, ["--require", reporter, ...args], {
      cwd: home,
      env,
    });
    if (status !== 0) throw new Error(`It failed. Has \`npm run build\` been run?\n${stderr}`);
    const usage: NodeJS.ResourceUsage = JSON.parse(readFileSync(report, "utf8"));
    return {
      seconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
      megabytes: usage.maxRSS / 1024,
      store_bytes: statSync(join(home, "store.db"), { throwIfNoEntry: false })?.size ?? 0,
    };
  } finally {
    rmSync(home, { recursive: true });
  }
}

function median(rounds: Usage[]): Usage {
  return rounds.toSorted((a, b) => a.seconds - b.seconds)[Math.floor(rounds.length / 2)] as Usage;
}
