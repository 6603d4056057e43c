import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { openBackend } from "../../src/sdk/open-backend.ts";
import { startServer } from "../../src/surfaces/http/start-server.ts";
import { createToken } from "../../src/surfaces/http/tokens.ts";
import { otlpRequest, vetTrace } from "../../test/support/otlp.ts";

/** The size of OpenTelemetry's default batch, which cuts through traces. */
const BATCH = 512;

const { values } = parseArgs({
  options: { spans: { type: "string", default: "100000" }, alone: { type: "boolean" } },
});
const size = Number(values.spans);

if (values.alone) await measure(size);
else {
  console.log(
    "| Spans | Wall, s | CPU, s | Parsing alone, CPU s | Peak memory, MB | Store, MB | Calls stored |",
  );
  console.log("|---|---|---|---|---|---|---|");
  // A process for each size, so that each has its own peak.
  for (const spans of [size / 10, size]) {
    const script = [...process.execArgv, fileURLToPath(import.meta.url), "--alone", "--spans", String(spans)];
    execFileSync(process.execPath, script, { stdio: "inherit" });
  }
}

async function measure(spans: number): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "hardwon-traces-"));
  const db = join(folder, "store.db");
  const backend = await openBackend({ db, policy: "team" });
  const { url, stop } = await startServer(backend, { port: 0, log: () => undefined });
  const { token } = await createToken(backend, { tenant: "bench", role: "agent" });
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };

  const parsing = await timed(async () => {
    for (const body of batches(spans)) JSON.parse(body);
  });
  const taking = await timed(async () => {
    for (const body of batches(spans)) {
      const response = await fetch(`${url}/v1/traces`, { method: "POST", headers, body });
      const answer = await response.text();
      if (answer !== "{}") throw new Error(`${response.status} ${answer}`);
    }
  });
  const { tool_calls } = await backend.database
    .store({ tenant: "bench", actor: "bench" })
    .totals.captured({});
  await stop();
  await backend.database.close();
  const megabytes = [process.resourceUsage().maxRSS / 1024, statSync(db).size / 2 ** 20].map(Math.round);
  const stored = `${tool_calls} of ${2 * Math.ceil(spans / vetTrace(1).length)}`;
  console.log(`| ${[spans, taking.wall, taking.cpu, parsing.cpu, ...megabytes, stored].join(" | ")} |`);
  rmSync(folder, { recursive: true });
}

function* batches(spans: number): Iterable<string> {
  const queue: object[] = [];
  for (let trace = 1, made = 0; made < spans; trace++) {
    const next = vetTrace(trace);
    made += next.length;
    queue.push(...next);
    if (queue.length >= BATCH) yield JSON.stringify(otlpRequest(queue.splice(0, BATCH)));
  }
  yield JSON.stringify(otlpRequest(queue));
}

async function timed(work: () => Promise<void>): Promise<{ wall: string; cpu: string }> {
  const [started, before] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(before);
  return { wall: ((performance.now() - started) / 1000).toFixed(1), cpu: ((user + system) / 1e6).toFixed(1) };
}
