import { Hono } from "hono";
import { getPath } from "hono/utils/url";
import type { Clock } from "../../core/clock.ts";
import { HardwonError } from "../../core/errors.ts";
import { OPERATIONS } from "../../operations/catalogue.ts";
import { invoke } from "../../operations/invoke.ts";
import { type Authenticated, authenticate, type Identify } from "./authenticate.ts";
import { checkHost } from "./check-host.ts";
import { consoleRoutes } from "./console-routes.ts";
import { forCaller } from "./for-caller.ts";
import { limitBody } from "./limit-body.ts";
import { limitRate } from "./limit-rate.ts";
import type { Log } from "./log.ts";
import { mcpRoute } from "./mcp-route.ts";
import { mem0Routes } from "./mem0/routes.ts";
import { observe } from "./observe.ts";
import { openApiDocument } from "./openapi.ts";
import { readBody } from "./read-body.ts";
import { Refusal, statusOf } from "./refusal.ts";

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
  app.onError((error, request) =>
    request.json({ error: forCaller(error) }, statusOf(error), error instanceof Refusal ? error.headers : {}),
  );
  return app;
}
