import { HardwonError } from "../../core/errors.ts";
import type { Database } from "../../core/ports/store.ts";
import { openSqlite } from "./sqlite/open-sqlite.ts";

/** Opens the database at `address`, a file's path or a PostgreSQL URL, creating or migrating its tables as needed. */
export async function openDatabase(address: string): Promise<Database> {
  const scheme = /^\s*([a-z][a-z0-9+]+):\/\//i.exec(address)?.[1];
  if (scheme === undefined) return openSqlite(address);
  if (/^postgres(ql)?$/i.test(scheme)) {
    const { openPostgres } = await import("./postgres/open-postgres.ts");
    return openPostgres(address.trim());
  }
  throw new HardwonError(
    "invalid_input",
    `db: Hardwon can't open a ${scheme}:// address.`,
    "Give the path of a file, or a postgres:// URL.",
  );
}
