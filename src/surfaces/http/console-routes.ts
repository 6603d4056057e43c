import { Hono } from "hono";

export function consoleRoutes(): Hono {
  return new Hono();
}
