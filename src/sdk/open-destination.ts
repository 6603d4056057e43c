import { HardwonError } from "../core/errors.ts";
import type { SettingsInput } from "../core/settings.ts";
import { destinationOf, namedStore, type StoreOptions } from "./destination.ts";
import type { OpenOptions } from "./options.ts";
import type { ConnectOptions } from "./remote/connect.ts";
import type { Connection } from "./track-calls.ts";

/** Each destination takes the options that bear on it, and ignores the rest. */
export interface DestinationOptions
  extends Omit<OpenOptions, "db" | "tenant" | "settings">,
    Pick<ConnectOptions, "token" | "spool" | "timeout_ms"> {
  /** Called only for a local store, since a server has settings of its own. */
  settings(): Promise<SettingsInput>;
}

/** Opens the store or connects to the server that `store` leads to, and loads only the code for that one. */
export async function openDestination(
  store: StoreOptions,
  { settings, token, spool, timeout_ms, ...options }: DestinationOptions,
): Promise<Connection> {
  const destination = destinationOf(store);
  if (destination.kind !== "server") {
    const { open } = await import("./open.ts");
    return open({ ...options, ...namedStore(store), settings: await settings() });
  }
  if (!token && !destination.token) {
    throw new HardwonError(
      "invalid_input",
      "HARDWON_URL is set, and HARDWON_TOKEN is not.",
      "Set it to a token of that server, or unset HARDWON_URL to use your own store.",
    );
  }
  const { connect } = await import("./remote/connect.ts");
  const { cwd, project, role, user_id, onProgress } = options;
  return connect({
    url: destination.url,
    token: token || destination.token,
    role: role === "maintainer" ? undefined : role,
    user_id,
    cwd,
    project,
    onProgress,
    spool,
    timeout_ms,
  });
}
