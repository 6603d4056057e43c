import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { hostname } from "node:os";
import { getRequestListener } from "@hono/node-server";
import { SECOND } from "../../core/clock.ts";
import { codeOf, HardwonError, messageOf } from "../../core/errors.ts";
import type { Backend } from "../../sdk/open-backend.ts";
import { type Identify, identifyByToken } from "./authenticate.ts";
import { type Chore, ChoreRunner } from "./chores.ts";
import { createApp } from "./create-app.ts";
import { DEFAULT_LIMITS } from "./default-limits.ts";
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

export interface Listening {
  url: string;
  /** Takes no new connection, and resolves when the requests under way have been answered or cut off. */
  drain(): Promise<void>;
}

const DRAIN_LIMIT = 25 * SECOND;
/** Longer than load balancers and clients keep an idle connection, so that they never reuse one as it closes. */
const KEEP_ALIVE = 65 * SECOND;

export async function listen(
  fetch: (request: Request) => Response | Promise<Response>,
  { host, port }: { host: string; port: number },
): Promise<Listening> {
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE },
    getRequestListener(fetch, { overrideGlobalObjects: false }),
  );
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const cause = codeOf(error) === "EADDRINUSE" ? "the port is in use" : messageOf(error);
    throw new HardwonError(
      "unavailable",
      `Can't listen on ${host}:${port}: ${cause}.`,
      "Choose another with --port or --host.",
    );
  }

  const bound = server.address() as AddressInfo;
  return {
    url: `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`,
    async drain() {
      const closed = once(server.close(), "close");
      server.prependListener("request", (_request, response) => response.setHeader("Connection", "close"));
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      const limit = setTimeout(() => server.closeAllConnections(), DRAIN_LIMIT);
      await closed;
      clearInterval(sweep);
      clearTimeout(limit);
    },
  };
}
