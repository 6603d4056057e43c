import type { MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import { collectDefaultMetrics, Histogram, Registry } from "prom-client";
import { SECOND } from "../../core/clock.ts";
import { OPERATIONS } from "../../operations/catalogue.ts";
import { describeError } from "../describe-error.ts";
import type { Authenticated } from "./authenticate.ts";
import type { Log } from "./log.ts";

const OPERATION_PATHS = new Set(OPERATIONS.map(({ name }) => `/api/${name}`));

/** Logs and times each request. No label names a tenant, since every token may read the metrics. */
export function observe(log: Log): { middleware: MiddlewareHandler<Authenticated>; registry: Registry } {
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
