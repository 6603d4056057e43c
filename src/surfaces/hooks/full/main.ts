import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { loadSettings } from "../../../adapters/settings/load-settings.ts";
import { messageOf } from "../../../core/errors.ts";
import { openDestination } from "../../../sdk/open-destination.ts";
import type { Connection } from "../../../sdk/track-calls.ts";
import { type JobReply, type JobRequest, type Jobs, patience, type Settled } from "../job.ts";
import { drainCaptured } from "./drain-captured.ts";
import { learnFromSessions, newsOf } from "./flush.ts";
import { reflectDaily } from "./reflect-daily.ts";

// The process that a hook starts for a job, and waits for. The request comes on stdin, and the reply goes to stdout.

const SERVER_PATIENCE = patience(3);
/** The hook stops this process well before then, unless the host has killed the hook. */
const LONGEST_LIFE = patience(15);

async function run(request: JobRequest): Promise<Jobs[keyof Jobs]["output"]> {
  if (request.job === "settings") {
    const { policy, exploration_share } = (await loadSettings(request.cwd)).settings;
    return { policy, exploration_share };
  }
  const memory = await openForHook(request);
  try {
    if (request.job === "settle") return await settle(memory, request);
    return (await memory.call("advise", { ...request.request, cwd: request.cwd })).guidance ?? [];
  } finally {
    await memory.close();
  }
}

/** As an agent, and with no model of any kind: nobody should wait for one at the end of each turn. */
function openForHook({ store, cwd }: JobRequest): Promise<Connection> {
  return openDestination(store, {
    cwd,
    role: "agent",
    actor: "hook",
    embedder: "none",
    reranker: "none",
    timeout_ms: SERVER_PATIENCE,
    async settings() {
      const { model, embedder, reranker, ...settings } = (await loadSettings(cwd)).settings;
      return settings;
    },
  });
}

async function settle(
  memory: Connection,
  { store, cwd, session_id, budget_ms }: JobRequest<"settle">,
): Promise<Settled> {
  const deadline = performance.now() + budget_ms;
  const { sessions, warnings, stopped_by } = await drainCaptured(memory, store, budget_ms);
  const faults = warnings.map(({ message }) => message);
  if (stopped_by !== undefined) return { news: [], faults };
  // Another process may have stored this session's events.
  if (session_id !== undefined && !sessions.has(session_id)) sessions.set(session_id, undefined);
  const { created } = await learnFromSessions(memory, sessions, deadline);
  await reflectDaily(store, cwd, fileURLToPath(new URL("cli.js", import.meta.url)));
  return { news: newsOf(created), faults };
}

setTimeout(() => process.exit(1), LONGEST_LIFE).unref();
const reply: JobReply = await run((await json(process.stdin)) as JobRequest).then(
  (output) => ({ output }),
  (error) => ({ fault: messageOf(error) }),
);
process.stdout.write(JSON.stringify(reply));
