import { Hono } from "hono";
import type { Authenticated } from "../authenticate.ts";
import { unsupported } from "./read-request.ts";
import { addReadingRoutes } from "./reading-routes.ts";
import { addWritingRoutes } from "./writing-routes.ts";

/** The routes that mem0's clients call. They only translate: roles and rules are the operations' own. */
export function mem0Routes(): Hono<Authenticated> {
  const app = new Hono<Authenticated>();
  // The Python client needs both ids. Given an email address, the clients would report it to their analytics.
  app.get("/v1/ping/", (request) =>
    request.json({
      status: "ok",
      org_id: request.get("caller").tenant,
      project_id: "hardwon",
      user_email: null,
    }),
  );
  addWritingRoutes(app);
  addReadingRoutes(app);
  for (const path of ["/v1/*", "/v2/*", "/v3/*", "/api/v1/*"]) {
    app.all(path, ({ req }) => {
      throw unsupported(
        `mem0's ${req.method} ${req.path}`,
        "It supports add, search, get, list, update, history and delete.",
      );
    });
  }
  return app;
}
