import { Hono } from "hono";
import type { Authenticated } from "../authenticate.ts";

export function mem0Routes(): Hono<Authenticated> {
  return new Hono<Authenticated>();
}
