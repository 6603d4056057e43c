// Five attempts against real HTTP servers, each in a new process: node examples/agent-loop/main.mjs
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const folder = mkdtempSync(join(tmpdir(), "hardwon-loop-"));
const [expiredKey, freshKey] = [randomUUID(), randomUUID()];
let now = new Date().toISOString();

/** A service that echoes a key when it refuses it, and answers 503 while it is down. */
async function startHost() {
  const host = { down: false, requests: 0 };
  const server = createServer(({ headers }, response) => {
    host.requests++;
    const key = headers.authorization.replace("Bearer ", "");
    if (host.down) response.writeHead(503).end("Down for maintenance");
    else if (key === freshKey) response.end("42 reports");
    else response.writeHead(401).end(`${key} has expired`);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(host, { url: `http://127.0.0.1:${server.address().port}/reports` });
}

async function attempt(story, host, task) {
  const before = host.requests;
  const TASK = JSON.stringify({ ...task, url: host.url });
  const env = { ...process.env, DB: join(folder, "loop.db"), TASK, FRESH_KEY: freshKey, NOW: now };
  const script = fileURLToPath(new URL("attempt.mjs", import.meta.url));
  const outcome = JSON.parse((await promisify(execFile)(process.execPath, [script], { env })).stdout);
  const lesson = outcome.strategy ? `, lesson: ${outcome.strategy}` : "";
  console.log(`${story}: ${outcome.status}, requests: ${host.requests - before}${lesson}`);
  return outcome;
}

try {
  const [first, second] = [await startHost(), await startHost()];
  await attempt("1. An expired key", first, { project_id: "p1", api_key: expiredKey });
  await attempt("2. The same task", first, { project_id: "p1", api_key: expiredKey });

  second.down = true;
  await attempt("3. Another project's host is down", second, { project_id: "p2", api_key: freshKey });
  const { retry_at } = await attempt("4. The same task", second, { project_id: "p2", api_key: freshKey });

  second.down = false;
  now = retry_at;
  await attempt("5. Ten minutes on, the host is back", second, { project_id: "p2", api_key: freshKey });

  const stored = readdirSync(folder).map((file) => readFileSync(join(folder, file), "latin1"));
  console.log(
    `Keys in the store: ${[expiredKey, freshKey].filter((key) => `${stored}`.includes(key)).length}`,
  );
} finally {
  rmSync(folder, { recursive: true, force: true });
}
