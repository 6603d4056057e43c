import { basename } from "node:path";
import type { Database } from "../../hosts/host.ts";
import { histories } from "../../hosts/index.ts";
import type { JsonRecord } from "./json/json-record.ts";

const DATABASES = histories().flatMap(({ database }) => database ?? []);

/** Undefined unless the file has the name of a host's database. */
export function databaseAt(path: string): Database | undefined {
  return DATABASES.find(({ name }) => name.test(basename(path)));
}

/** The records that a host keeps in SQLite, as of one moment. The host may go on writing. */
export async function* readDatabase(path: string, { query }: Database): AsyncIterable<JsonRecord> {
  const { default: Sqlite } = await import("better-sqlite3");
  const database = new Sqlite(path, { readonly: true });
  try {
    let line = 0;
    for (const text of database.prepare<[], string>(query).pluck().iterate())
      yield { value: JSON.parse(text), line: ++line, length: text.length };
  } finally {
    database.close();
  }
}
