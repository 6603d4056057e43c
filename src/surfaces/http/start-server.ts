import { hostname } from "node:os";
import { SECOND } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { Backend } from "../../sdk/open-backend.ts";
import { type Identify, identifyByToken } from "./authenticate.ts";
import { type Chore, ChoreRunner } from "./chores.ts";
import { createApp } from "./create-app.ts";
import { DEFAULT_LIMITS } from "./default-limits.ts";
import { listen } from "./listen.ts";
import { type Log, logToStderr } from "./log.ts";
import { Refusal } from "./refusal.ts";

export interface ServerOptions {
  /** Loopback unless given. */
  host?: string | undefined;
  /** 0 takes any free port. */
  port: number;
  allowedHosts?: readonly string[] | undefined;
  maxBodyBytes?: number | undefined;
  requestsPerMinute?: number | undefined;
  /** By the tokens in the database, unless given. */
  identify?: Identify | undefined;
  chores?: readonly Chore[] | undefined;
  log?: Log | undefined;
}

export interface RunningServer {
  url: string;
  /** Answers the requests under way and stops. The backend stays open. */
  stop(): Promise<void>;
}

export async function startServer(backend: Backend, options: ServerOptions): Promise<RunningServer> {
  const { host = "127.0.0.1", port, log = logToStderr, identify = identifyByToken(backend) } = options;
  const chores = new ChoreRunner(backend, options.chores ?? [], log);
  const probe = writeProbe(backend);
  let draining = false;

  const app = createApp({
    async identify(secret) {
      const caller = await identify(secret);
      await chores.enrol(caller.tenant);
      return caller;
    },
    async checkReady() {
      if (draining) throw notReady("The server is stopping.", "Use another instance.");
      await probe().catch((error: unknown) => {
        // Anyone may ask, so the cause goes to the log alone.
        log("error", "not_ready", { message: messageOf(error) });
        throw notReady("The store takes no writes.", "The server's log has the cause.");
      });
    },
    allowedHosts: [hostname(), host, ...(options.allowedHosts ?? [])],
    maxBodyBytes: options.maxBodyBytes ?? DEFAULT_LIMITS.maxBodyBytes,
    requestsPerMinute: options.requestsPerMinute ?? DEFAULT_LIMITS.requestsPerMinute,
    log,
    now: backend.now,
  });

  const { url, drain } = await listen(app.fetch, { host, port }).catch(async (error: unknown) => {
    await chores.stop();
    throw error;
  });
  return {
    url,
    async stop() {
      draining = true;
      await Promise.all([drain(), chores.stop()]);
    },
  };
}

function notReady(message: string, hint: string): Refusal {
  return new Refusal(503, { code: "unavailable", message, hint });
}

/**
 * Readiness is a real write, because a full disk or a read-only replica still answers reads. The route needs no
 * token, so all who ask within a second share one.
 */
function writeProbe({ database, now }: Backend): () => Promise<void> {
  const { state } = database.store({ tenant: "", actor: "server" });
  let last: { at: number; result: Promise<void> } | undefined;
  return () => {
    if (!last || performance.now() - last.at > SECOND) {
      last = { at: performance.now(), result: state.set("readiness_probe", now().toISOString()) };
    }
    return last.result;
  };
}
