import { isIP } from "node:net";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { type Handler, Hono, type MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import { getPath } from "hono/utils/url";
import { collectDefaultMetrics, Histogram, Registry } from "prom-client";
import { relay } from "../../agent/relay.ts";
import { actingFor, atMost, hasRole } from "../../core/actor.ts";
import { type Clock, MINUTE, SECOND } from "../../core/clock.ts";
import { describeError, type ErrorReport, HardwonError } from "../../core/errors.ts";
import { OPERATIONS } from "../../operations/catalogue.ts";
import { invoke } from "../../operations/invoke.ts";
import type { Operations } from "../../sdk/bind-operations.ts";
import { chooseTools } from "../mcp/choose-tools.ts";
import { mcpServer } from "../mcp/mcp-server.ts";
import { type Authenticated, authenticate, type Identify, operationsOf } from "./authenticate.ts";
import { consoleRoutes } from "./console-routes.ts";
import type { Log } from "./log.ts";
import { mem0Routes } from "./mem0/routes.ts";
import { openApiDocument } from "./openapi.ts";
import { readBody } from "./read-body.ts";
import { Refusal, statusOf } from "./refusal.ts";
import { TRACES_PATH, traceError, traceRoute } from "./trace-route.ts";

export interface AppOptions {
  identify: Identify;
  /** Throws when this instance should get no traffic. */
  checkReady(): Promise<void>;
  allowedHosts: readonly string[];
  maxBodyBytes: number;
  requestsPerMinute: number;
  log: Log;
  now: Clock;
}

/** Every route, in the order that a request meets them: whatever comes after `authenticate` needs a token. */
export function createApp(options: AppOptions): Hono<Authenticated> {
  const app = new Hono<Authenticated>({
    // A client that was given a host with a slash at its end sends two.
    getPath: (request) => getPath(request).replace(/^\/\//, "/"),
  });
  const { middleware, registry } = observe(options.log);

  app.get("/healthz", (request) => request.json({ status: "ok" }));
  app.get("/readyz", (request) => options.checkReady().then(() => request.json({ status: "ready" })));

  app.use(middleware, checkHost(options.allowedHosts));
  app.route("/", consoleRoutes());

  app.use(
    authenticate(options.identify),
    limitRate(options.requestsPerMinute, options.now),
    limitBody(options.maxBodyBytes),
  );
  for (const operation of OPERATIONS) {
    app.post(`/api/${operation.name}`, async (request) =>
      request.json(await invoke(request.get("caller").runtime, operation, await readBody(request.req))),
    );
  }
  app.post("/relay", relayRoute);
  app.post(TRACES_PATH, traceRoute(options.maxBodyBytes));
  app.all("/mcp", mcpRoute(options.maxBodyBytes, options.log));
  app.route("/", mem0Routes());
  app.get("/openapi.json", (request) => request.json(openApiDocument()));
  app.get("/metrics", async (request) =>
    request.body(await registry.metrics(), 200, { "Content-Type": registry.contentType }),
  );

  app.all("*", () => {
    throw new HardwonError(
      "not_found",
      "There is no such route.",
      "Operations are POST /api/<name>; /openapi.json lists them.",
    );
  });
  app.onError((error, request) => {
    const headers = error instanceof Refusal ? error.headers : {};
    return request.req.path === TRACES_PATH
      ? traceError(request, forCaller(error), statusOf(error), headers)
      : request.json({ error: forCaller(error) }, statusOf(error), headers);
  });
  return app;
}

/** Sessions and the agent loop for the Python client. As in the SDK, they hold the agent role and one user's records. */
const relayRoute: Handler<Authenticated> = async (request) => {
  const { runtime } = request.get("caller");
  const callerFor = (user: string | null): Operations =>
    operationsOf({ ...runtime, actor: actingFor(atMost(runtime.actor, "agent"), user) });
  return request.json(
    await relay(await readBody(request.req), { callerFor, ...runtime.defaults, now: runtime.now }),
  );
};

/** MCP over streamable HTTP, with no session, so any instance can answer. `?tools=` and `?user=` are the flags. */
function mcpRoute(maxRequestBodySize: number, log: Log): Handler<Authenticated> {
  return (request) => {
    const { runtime, tenant, id: caller } = request.get("caller");
    // Whoever's token it is, a model is at the other end.
    const actor = actingFor(atMost(runtime.actor, "agent"), request.req.query("user")?.trim() || null);
    const memory = operationsOf({ ...runtime, actor });
    const tools = chooseTools(request.req.queries("tools")).filter((tool) => hasRole(actor, tool.role));

    // A tool that fails is answered with status 200, so the request's own line in the log has no cause.
    function report(error: unknown): ErrorReport {
      const { code, message: cause } = describeError(error);
      if (isServersOwn(error)) log("error", "tool_failed", { tenant, caller, code, cause });
      return forCaller(error);
    }

    return createMcpHandler(() => mcpServer(memory, tools, { report }), { maxRequestBodySize }).fetch(
      request.req.raw,
    );
  };
}

/** A bucket for each token that holds a minute's requests and refills evenly. Each instance counts by itself. */
function limitRate(perMinute: number, now: Clock): MiddlewareHandler<Authenticated> {
  const buckets = new Map<string, { left: number; at: number }>();

  return async (request, next) => {
    const [{ id }, at] = [request.get("caller"), now().getTime()];
    const last = buckets.get(id) ?? { left: perMinute, at };
    const left = Math.min(perMinute, last.left + (Math.max(at - last.at, 0) * perMinute) / MINUTE);
    if (left < 1) throw tooMany(perMinute, Math.ceil(((1 - left) * MINUTE) / perMinute / SECOND));
    buckets.set(id, { left: left - 1, at });
    await next();
  };
}

function tooMany(perMinute: number, seconds: number): Refusal {
  const message = `This token has made more than ${perMinute} requests in a minute.`;
  return new Refusal(
    429,
    { code: "unavailable", message, hint: `Try again in ${seconds} s.` },
    { "Retry-After": `${seconds}` },
  );
}

const TELL_OPERATOR = "Tell whoever runs the server. Its log has the cause.";

const IN_GENERAL: Record<string, Omit<ErrorReport, "code">> = {
  store_corrupt: { message: "The server's store is damaged.", hint: TELL_OPERATOR },
  store_too_new: { message: "The server's store was written by a newer Hardwon.", hint: TELL_OPERATOR },
};
const OTHERWISE = {
  message: "The server could not complete the request.",
  hint: "Try again. Its log has the cause.",
};

/** The cause of such a fault may name the server's files or its database, so only the log gets it. */
function isServersOwn(error: unknown): boolean {
  return (
    statusOf(error) >= 500 && !(error instanceof Refusal) && describeError(error).code !== "model_failed"
  );
}

/** What a client is told of a failure, on every route. */
function forCaller(error: unknown): ErrorReport {
  const report = describeError(error);
  return isServersOwn(error) ? { code: report.code, ...(IN_GENERAL[report.code] ?? OTHERWISE) } : report;
}

/** Hono's own limit needs the global `Request` to be replaced, which a library must not do to its host. */
function limitBody(maxBytes: number): MiddlewareHandler {
  return async ({ req }, next) => {
    if (Number(req.header("content-length")) > maxBytes) throw tooLarge(maxBytes);
    const stream = req.header("transfer-encoding") === undefined ? null : req.raw.body;
    if (stream)
      req.raw = new Request(req.url, {
        method: req.method,
        headers: req.raw.headers,
        body: await readUpTo(stream, maxBytes),
      });
    await next();
  };
}

async function readUpTo(stream: ReadableStream<Uint8Array>, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream.values({ preventCancel: true })) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function tooLarge(maxBytes: number): Refusal {
  const message = `The request's body is over the limit of ${maxBytes.toLocaleString("en-US")} bytes.`;
  return new Refusal(413, { code: "too_large", message, hint: "Send it in smaller parts." });
}

/**
 * Keeps other web pages from driving the server through a visitor's browser. A page that rebinds its own name to
 * this address sends that name as Host, so names must be listed; an address can't be rebound, so any is accepted.
 */
function checkHost(allowedNames: readonly string[]): MiddlewareHandler {
  const allowed = new Set(["localhost", ...allowedNames.map((name) => name.toLowerCase())]);

  return async ({ req }, next) => {
    const host = parse(`http://${req.header("host") ?? ""}`);
    if (!host || !(allowed.has(host.hostname) || isIP(host.hostname.replace(/^\[|\]$/g, "")))) {
      throw new HardwonError(
        "forbidden",
        "The request's Host is not a name that this server answers to.",
        "Start the server with --allow-host and that name.",
      );
    }
    const origin = req.header("origin");
    if (origin !== undefined && parse(origin)?.host !== host.host) {
      throw new HardwonError(
        "forbidden",
        "The request comes from another site's page.",
        "Call the server from a program, or from its own console.",
      );
    }
    await next();
  };
}

function parse(url: string): URL | undefined {
  return URL.canParse(url) ? new URL(url) : undefined;
}

const OPERATION_PATHS = new Set(OPERATIONS.map(({ name }) => `/api/${name}`));

/** Logs and times each request. No label names a tenant, since every token may read the metrics. */
function observe(log: Log): { middleware: MiddlewareHandler<Authenticated>; registry: Registry } {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const durations = new Histogram({
    name: "hardwon_request_duration_seconds",
    help: "How long requests took, by route and status",
    labelNames: ["route", "status"],
    buckets: [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30],
    registers: [registry],
  });

  const middleware: MiddlewareHandler<Authenticated> = async (request, next) => {
    const started = performance.now();
    await next();
    const [ms, { status }, { path, method }] = [performance.now() - started, request.res, request.req];
    // A route's pattern, unlike its path, holds nothing that a caller wrote.
    const route = OPERATION_PATHS.has(path) ? path : routePath(request);
    const { tenant, id: caller } = request.get("caller") ?? {};
    const failure = request.error && describeError(request.error);
    durations.observe({ route, status }, ms / SECOND);
    log(status >= 500 ? "error" : "info", "request", {
      method,
      route,
      status,
      ms: Math.round(ms),
      tenant,
      caller,
      code: failure?.code,
      cause: status >= 500 ? failure?.message : undefined,
    });
  };
  return { middleware, registry };
}
