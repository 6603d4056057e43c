import { realPath } from "../adapters/files/paths.ts";
import { defaultStore } from "../adapters/files/user-folders.ts";
import { Spool, type SpooledCall } from "../adapters/spool.ts";
import { HardwonError } from "../core/errors.ts";
import type { ProjectIdentity } from "../core/records/project.ts";
import { resend, spoolFor, unlessDenied } from "./remote/outbox.ts";
import { projectLocator } from "./remote/project-locator.ts";

// Hooks are bundled with this file, so it opens nothing. open-destination.ts does.

/** The only tenant of an embedded store. */
export const LOCAL_TENANT = "local";

/** What `--db` and `--tenant` say. */
export interface StoreOptions {
  db?: string | undefined;
  tenant?: string | undefined;
}

/** Where commands and hooks read and write: a SQLite file, another database, or a server. */
export type Destination = LocalStore | RemoteStore;

export interface LocalStore extends Behaviour {
  kind: "file" | "database";
  db: string;
  tenant: string;
}

export interface RemoteStore extends Behaviour {
  kind: "server";
  url: string;
  token: string;
}

/** All that differs from one destination to another, so that a caller need not ask which it has. */
interface Behaviour {
  /** The SQLite file, if it is one. */
  file?: string | undefined;
  /** The server's address, if it is one. */
  url?: string;
  /** The options, and the environment, that lead another process here from any folder. */
  options: StoreOptions;
  env: NodeJS.ProcessEnv;
  /** A server can't look at a checkout, so it has to be told all that tells one from another. */
  needsProjectName: boolean;
  /** The fields that file a write under the project of this checkout. */
  placeOf(identity: ProjectIdentity): object;
  /** The writes that have not arrived yet. */
  spool(): Spool;
  /** Sends one of those. `store` writes it through the caller's own connection. */
  deliver(call: SpooledCall, store: (call: SpooledCall) => Promise<void>, timeout_ms: number): Promise<void>;
}

/** The one choice of local or remote: `--db`, else the server in `HARDWON_URL`, else the user's store. */
export function destinationOf(options: StoreOptions): Destination {
  const { HARDWON_URL: url, HARDWON_TOKEN: token = "" } = process.env;
  return options.db === undefined && url ? remoteStore(url, token.trim()) : localStore(namedStore(options));
}

/** The database and tenant that flags or the environment name, with no defaults and whatever `HARDWON_URL` says. */
export function namedStore({ db, tenant }: StoreOptions): StoreOptions {
  const { HARDWON_DB, HARDWON_TENANT } = process.env;
  return { db: db ?? (HARDWON_DB || undefined), tenant: tenant ?? (HARDWON_TENANT || undefined) };
}

/** For work that needs the database itself, or even its file. Any other destination is refused in the given words. */
export function requireLocal(
  options: StoreOptions,
  { needs, message, hint }: { needs: LocalStore["kind"]; message: string; hint: string },
): LocalStore {
  const destination = destinationOf(options);
  if (destination.kind === "file" || destination.kind === needs) return destination;
  throw new HardwonError("invalid_input", message, hint);
}

function localStore({ db: address = defaultStore(), tenant = LOCAL_TENANT }: StoreOptions): LocalStore {
  const isFile = address !== ":memory:" && !/^[a-z][a-z0-9+]+:\/\//i.test(address);
  const file = isFile ? realPath(address) : undefined;
  const db = file ?? address;
  return {
    kind: isFile ? "file" : "database",
    db,
    tenant,
    file,
    options: { db, tenant },
    env: { HARDWON_DB: db, HARDWON_TENANT: tenant, HARDWON_URL: undefined },
    needsProjectName: false,
    placeOf: ({ remote, root_commit, path }) => ({ identity: { remote, root_commit, path } }),
    spool: () => new Spool(`${db} ${tenant}`),
    deliver: (call, store) => store(call),
  };
}

function remoteStore(url: string, token: string): RemoteStore {
  return {
    kind: "server",
    url,
    token,
    options: {},
    env: {},
    needsProjectName: true,
    placeOf: (identity) => ({ project: projectLocator(identity) }),
    spool: () => spoolFor({ url, token }),
    // A client's queued write shares the spool. Through `store` it would take that role, or be queued again.
    deliver: (call, store, timeout_ms) =>
      "role" in call ? resend({ url, token, timeout_ms }, call as SpooledCall) : unlessDenied(store(call)),
  };
}
