import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { HOST_EVENTS } from "../../test/hosts/host-events.ts";
import { workersDone } from "../../test/support/workers.ts";
import { complaint, fillStore, LESSONS, MEMORIES, PRECEDENTS } from "./fill-store.ts";

const CLI = fileURLToPath(new URL("../../dist/bin/cli.js", import.meta.url));
const events = HOST_EVENTS["claude-code"];
const WARM_UP = 1;
/** Hooks trust their caches only once the store's files have been still for a moment. */
const SETTLE_MS = 100;

interface Row {
  name: string;
  /** At most this many times a bare start. */
  target?: number;
  /** What follows `node`, where it is not a hook. */
  args?: string[];
  payload?(round: number): object;
  /** What the answer must hold, so that a hook can't be quick by failing. */
  says?: string;
}

const ran = (round: number, code: number, output: string) =>
  events.after({ command: "npm test", id: `${code}-${round}`, code, output });

const ROWS: Row[] = [
  { name: "`node -e 0`", args: ["-e", "0"] },
  { name: "`hardwon --help`", target: 2.5, args: [CLI, "--help"], says: "Start here:" },
  { name: "before a turn's first call", payload: () => events.before("git diff --stat", "c") },
  {
    name: "before a call, nothing to say",
    target: 1.7,
    payload: () => events.before("npm run build && git status", "c"),
  },
  {
    name: "before a call, a caution",
    target: 2.5,
    payload: () => events.before("npm run task4", "c"),
    says: "safe4",
  },
  {
    name: "before an edit, a constraint",
    target: 2.5,
    payload: () => events.edit("src/cart.js")[0],
    says: "rounded last",
  },
  {
    name: "capture of a success",
    target: 1.8,
    payload: (round) => ran(round, 0, "ok - the cart adds up\n".repeat(100)),
  },
  {
    name: "capture of a failure, a playbook",
    target: 4,
    payload: (round) => ran(round, 1, "Error: Cannot find module 'plugin5'"),
    says: "build:plugin5",
  },
  {
    name: "capture of a failure, precedents",
    target: 3.5,
    payload: (round) => ran(round, 2, [7, 77, 177].map((rule) => complaint("src/cart.js", rule)).join("\n")),
    says: "modern7x",
  },
  { name: "prompt", target: 4, payload: () => events.prompt("Why does the checkout page load slowly?") },
  { name: "session start", target: 4, payload: events.start, says: "hardwon-data" },
];

const { values } = parseArgs({
  options: {
    rounds: { type: "string", default: "40" },
    keep: { type: "string" },
    history: { type: "string" },
    remote: { type: "string", default: "https://example.com/acme/shop.git" },
    cpu: { type: "boolean" },
  },
});
const home = values.keep ? resolve(values.keep) : realpathSync(mkdtempSync(join(tmpdir(), "hardwon-bench-")));
const cwd = join(home, "shop");
for (const name of Object.keys(process.env))
  if (/^(NODE_|HARDWON_|XDG_)/.test(name)) delete process.env[name];
Object.assign(process.env, {
  HOME: home,
  APPDATA: home,
  LOCALAPPDATA: home,
  HARDWON_DB: join(home, "store.db"),
});
// A busy machine must show as a longer time, and not as work that was put off.
process.env.HARDWON_HOOK_PATIENCE = "20";

try {
  if (mkdirSync(cwd, { recursive: true })) await prepare();
  const times = new Map<Row, number[]>(ROWS.map((row) => [row, []]));
  const turnEnd: Row = { name: "end of a turn", target: 3, payload: () => events.stop("Done.")[0] ?? {} };
  times.set(turnEnd, []);
  // The rows take turns, so that a busy moment falls on all of them. A session's start finds nothing queued.
  for (let round = 0; round < WARM_UP + Number(values.rounds); round++) {
    const session = `${process.pid}-${round}`;
    for (const row of [...ROWS.slice(-1), ...ROWS.slice(0, -1), turnEnd]) {
      const took = time(row, session, round);
      if (round >= WARM_UP) times.get(row)?.push(took);
    }
    await workersDone(home);
    await sleep(SETTLE_MS);
  }
  report(times);
} finally {
  if (!values.keep) rmSync(home, { recursive: true, force: true });
}

async function prepare(): Promise<void> {
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ dependencies: { react: "18.3.1" } }));
  execFileSync("git", ["init", "--quiet"], { cwd });
  execFileSync("git", ["remote", "add", "origin", values.remote], { cwd });
  const author = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  execFileSync("git", [...author, "commit", "--quiet", "--allow-empty", "--message", "Start"], { cwd });
  if (values.history) execFileSync(process.execPath, [CLI, "learn", values.history], { stdio: "ignore" });
  // Beside a real history, only as much is made up as the rows need for their answers.
  await fillStore(cwd, values.history ? 0.01 : 1);
}

function time(
  { name, args = [CLI, "hook", "claude-code"], payload, says }: Row,
  session: string,
  round: number,
): number {
  const input = payload ? JSON.stringify({ ...events.common(session, cwd), ...payload(round) }) : "";
  // Bash's `time` counts the processor time of a process, and not of a worker that it leaves running.
  const timed = ["-c", 'TIMEFORMAT="%3U %3S"; time "$@"', "bash", process.execPath, ...args];
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(
    values.cpu ? "bash" : process.execPath,
    values.cpu ? timed : args,
    { input, encoding: "utf8" },
  );
  const [user = 0, system = 0] = stderr.split(" ").map(Number);
  const took = values.cpu ? (user + system) * 1000 : performance.now() - started;
  if (status !== 0 || stdout.includes("Hardwon warning") || !stdout.includes(says ?? ""))
    throw new Error(`${name}: ${stdout}`);
  return took;
}

function report(times: Map<Row, number[]>): void {
  const quantile = (all: number[], share: number): number =>
    all.toSorted((a, b) => a - b)[Math.ceil(all.length * share) - 1] ?? 0;
  const [bare = []] = times.values();
  const store =
    values.history ?? `${MEMORIES} memories, ${LESSONS} released lessons, ${PRECEDENTS} precedents`;
  console.log(
    `${store}, ${bare.length} rounds of ${values.cpu ? "processor" : "elapsed"} time, Node ${process.version}\n`,
  );
  console.log(
    "| Process | Fastest | Median | p95 | Median against a bare start | Target |\n|---|---|---|---|---|---|",
  );
  for (const [{ name, target }, all] of times) {
    const ratio = quantile(all, 0.5) / quantile(bare, 0.5);
    const verdict = target ? `${target}×${ratio > target ? ", missed" : ""}` : "";
    const spread = [Math.min(...all), quantile(all, 0.5), quantile(all, 0.95)].map(
      (ms) => `${ms.toFixed(0)} ms`,
    );
    console.log(`| ${[name, ...spread, `${ratio.toFixed(2)}×`, verdict].join(" | ")} |`);
  }
}
