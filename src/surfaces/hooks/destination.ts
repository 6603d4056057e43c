import { realPath } from "../../adapters/environment/folders.ts";
import { Spool } from "../../adapters/spool.ts";
import { defaultStore } from "../../adapters/user-folders.ts";
import { spoolFor } from "../../sdk/remote/outbox.ts";
import type { GlobalOptions } from "../cli/global-options.ts";

export type StoreOptions = Pick<GlobalOptions, "db" | "tenant">;

/** Where hooks read and write: a SQLite file, another database, or a server. */
export type Destination =
  { kind: "file" | "database"; db: string; tenant: string } | { kind: "server"; url: string; token: string };

/** The same choice that every command makes: `--db`, else the server in `HARDWON_URL`, else the user's store. */
export function destinationOf({
  db,
  tenant = process.env.HARDWON_TENANT || "local",
}: StoreOptions): Destination {
  const { HARDWON_URL: url, HARDWON_TOKEN: token = "" } = process.env;
  if (db === undefined && url) return { kind: "server", url, token: token.trim() };
  const address = db ?? defaultStore();
  const isFile = address !== ":memory:" && !/^[a-z][a-z0-9+]+:\/\//i.test(address);
  return isFile ? { kind: "file", db: realPath(address), tenant } : { kind: "database", db: address, tenant };
}

export function spoolOf(destination: Destination): Spool {
  return destination.kind === "server"
    ? spoolFor(destination)
    : new Spool(`${destination.db} ${destination.tenant}`);
}
