import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createDatabase, POSTGRES_SERVER } from "./postgres-server.ts";
import { temporaryFolder } from "./temporary-folder.ts";

const TEMPLATE = process.env.TEST_POSTGRES_TEMPLATE;

/** The address of a store for the running test alone: on the PostgreSQL server if there is one, or else in memory. */
export async function newStore(): Promise<string> {
  if (!POSTGRES_SERVER) return ":memory:";
  const { url, drop } = await createDatabase(TEMPLATE);
  onTestFinished(drop);
  return url;
}

/** The address of an empty PostgreSQL database: on the server if there is one, or else in PGlite. */
export async function newPostgres(): Promise<string> {
  if (!POSTGRES_SERVER) return (await import("./pglite-server.ts")).pgliteDatabase();
  const { url, drop } = await createDatabase();
  onTestFinished(drop);
  return url;
}

export async function newSqlite(): Promise<string> {
  return join(temporaryFolder(), "store.db");
}

export const EACH_DATABASE = [
  ["SQLite", newSqlite],
  ["PostgreSQL", newPostgres],
] as const;
