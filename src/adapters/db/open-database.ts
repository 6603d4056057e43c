import { HardwonError } from "../../core/errors.ts";
import type { Database } from "../../core/ports/store.ts";
import { openSqlite } from "./sqlite/open-sqlite.ts";

/** Opens the database at `address`, creating or migrating it as needed. */
export function openDatabase(address: string): Promise<Database> {
  const scheme = /^([a-z][a-z0-9+]+):\/\//i.exec(address)?.[1];
  if (scheme === undefined) return openSqlite(address);
  throw new HardwonError(
    "invalid_input",
    `db: Hardwon can't open a ${scheme}:// address.`,
    "Give the path of a file.",
  );
}
