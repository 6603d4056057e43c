import { onTestFinished } from "vitest";
import { createDatabase, POSTGRES_SERVER } from "./postgres-server.ts";

const TEMPLATE = process.env.TEST_POSTGRES_TEMPLATE;

/** The address of a store for the running test alone: on the PostgreSQL server if there is one, or else in memory. */
export async function newStore(): Promise<string> {
  if (!POSTGRES_SERVER) return ":memory:";
  const { url, drop } = await createDatabase(TEMPLATE);
  onTestFinished(drop);
  return url;
}
