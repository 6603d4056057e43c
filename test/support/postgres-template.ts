import { openDatabase } from "../../src/adapters/db/open-database.ts";
import { createDatabase, POSTGRES_SERVER } from "./postgres-server.ts";

/** Migrates one database before any test runs, since copying it is quicker than migrating each. */
export default async function setUp() {
  if (!POSTGRES_SERVER) return undefined;
  const template = await createDatabase();
  await (await openDatabase(template.url)).close();
  process.env.TEST_POSTGRES_TEMPLATE = template.name;
  return template.drop;
}
