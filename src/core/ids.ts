import { randomUUID } from "node:crypto";

/** An opaque id such as `mem_mjl3k2x04f9a1c07b2e4`. Ids sort by time, which keeps index inserts local. */
export function newId(prefix: string): string {
  return `${prefix}_${Date.now().toString(36)}${randomUUID().slice(-12)}`;
}
