import { randomUUID } from "node:crypto";
import pg from "pg";

/** The URL of a PostgreSQL that tests may create databases on, as `.ci/with-postgres.sh` provides. */
export const POSTGRES_SERVER = process.env.TEST_POSTGRES_URL;

/** Runs SQL on a connection of its own, and returns the rows. */
export async function runSql(url: string, text: string, values: unknown[] = []) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

export async function createDatabase(template = "template0") {
  const server = POSTGRES_SERVER as string;
  const name = `hardwon_test_${randomUUID().slice(-12)}`;
  await runSql(server, `create database ${name} template ${template}`);
  return {
    name,
    url: Object.assign(new URL(server), { pathname: name }).href,
    drop: async () => void (await runSql(server, `drop database ${name} with (force)`)),
  };
}
