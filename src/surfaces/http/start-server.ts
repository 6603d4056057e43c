import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { hostname } from "node:os";
import { getRequestListener } from "@hono/node-server";
import { localMachine } from "../../adapters/local-machine.ts";
import { SECOND } from "../../core/clock.ts";
import { digest } from "../../core/digest.ts";
import { codeOf, HardwonError, messageOf } from "../../core/errors.ts";
import { LOCAL_TENANT } from "../../sdk/destination.ts";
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

export interface RunningConsole {
  /** A new link, which lets one tab in. */
  link(): string;
  stop(): Promise<void>;
}

const logFaults: Log = (level, event, fields) => {
  if (level === "error") logToStderr(level, event, fields);
};

/** Serves the console on loopback to the person at this computer, who is the store's maintainer. */
export async function startConsole(
  backend: Backend,
  { port, tenant = LOCAL_TENANT }: { port: number; tenant?: string | undefined },
): Promise<RunningConsole> {
  const links = new OneTimeLinks();
  const machine = localMachine();
  const { url, stop } = await startServer(backend, {
    port,
    log: logFaults,
    async identify(secret) {
      links.admit(secret);
      const runtime = await backend.runtimeFor(tenant, { name: "maintainer", role: "maintainer" });
      return { id: "console", tenant, runtime: { ...runtime, machine } };
    },
  });
  return { link: () => links.issue(url), stop };
}

const PAIR = /^([\w-]+)\.[\w-]{32,}$/;

/**
 * The links that open a local console. The first tab to open one sends `<token>.<a secret of its own>`, which
 * spends the token and makes that pair the tab's session. What a terminal or a browser's history kept is then useless.
 */
class OneTimeLinks {
  private readonly unspent = new Set<string>();
  private readonly sessions = new Set<string>();

  /** The token is in the fragment, which a browser neither sends nor passes on as a referrer. */
  issue(url: string): string {
    const token = randomBytes(24).toString("base64url");
    this.unspent.add(digest(token));
    return `${url}/#token=${token}`;
  }

  /** Throws unless the secret is a tab's session, or opens one. */
  admit(secret: string): void {
    const token = PAIR.exec(secret)?.[1];
    if (token !== undefined && this.unspent.delete(digest(token))) this.sessions.add(digest(secret));
    if (this.sessions.has(digest(secret))) return;
    throw new Refusal(401, {
      code: "forbidden",
      message: "This link has been used already, or is from an earlier run.",
      hint: "Press Enter where `hardwon ui` is running to get a new one.",
    });
  }
}
