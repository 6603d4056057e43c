import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";
import { POSTGRES_SERVER } from "../../test/support/postgres-server.ts";
import { readWorkload } from "../speed/workload.ts";
import { accessRows } from "./access-rows.ts";
import { failureRows } from "./failure-rows.ts";
import { loadRows } from "./load-rows.ts";
import { overheadRows } from "./overhead-rows.ts";
import { locomoRows, vectorRows } from "./quality-rows.ts";
import { printRow, type Row } from "./row.ts";
import { withTeam } from "./team.ts";

const PARTS = ["load", "failure", "locomo", "vectors", "access"];
const USAGE = `Usage: npm run bench:server -- --data DIR [options]
  --data DIR       holds locomo/*.json
  --only LIST      any of ${PARTS.join(",")}; all unless given
  --memories N     in the store under load (100000)
  --seconds N      of mixed load (60)
It starts a PostgreSQL of its own on loopback (.ci/with-postgres.sh), and exits with 1 if a target is missed.`;

const { values: flags } = parseArgs({
  options: {
    data: { type: "string" },
    only: { type: "string", default: PARTS.join() },
    memories: { type: "string", default: "100000" },
    seconds: { type: "string", default: "60" },
  },
});
const parts = flags.only.split(",");
const [memories, seconds] = [Number(flags.memories), Number(flags.seconds)];
if (!flags.data || !parts.every((part) => PARTS.includes(part)) || !(memories >= 1000 && seconds > 0)) {
  console.error(USAGE);
  process.exit(2);
}

if (!POSTGRES_SERVER) {
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const env = { ...process.env, TEST_POSTGRES_FSYNC: "on" };
  process.exit(spawnSync(".ci/with-postgres.sh", again, { stdio: "inherit", env }).status ?? 1);
}

if (spawnSync(process.execPath, ["scripts/ensure-built.mjs"], { stdio: ["ignore", 2, 2] }).status !== 0)
  process.exit(1);
console.log("| Measure | Result | Target |\n| --- | --- | --- |");
for await (const row of rows(flags.data)) {
  printRow(row);
  if (row.met === false) process.exitCode = 1;
}

async function* rows(data: string): AsyncIterable<Row> {
  const workload = readWorkload(data);
  if (parts.includes("load")) {
    yield* withTeam(workload, memories, async function* (team) {
      yield* await overheadRows(team, workload);
      yield* await loadRows(team, workload, seconds);
    });
  }
  if (parts.includes("failure")) yield* withTeam(workload, 0, (team) => failureRows(team));
  if (parts.includes("locomo")) yield* await locomoRows(data);
  if (parts.includes("vectors")) yield* await vectorRows(workload);
  if (parts.includes("access")) yield* accessRows();
}
