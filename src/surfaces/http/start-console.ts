import { localMachine } from "../../adapters/local-machine.ts";
import { type Backend, LOCAL_TENANT } from "../../sdk/open-backend.ts";
import { type Log, logToStderr } from "./log.ts";
import { OneTimeLinks } from "./one-time-links.ts";
import { startServer } from "./start-server.ts";

export interface RunningConsole {
  /** A new link, which lets one tab in. */
  link(): string;
  stop(): Promise<void>;
}

const logFaults: Log = (level, event, fields) => {
  if (level === "error") logToStderr(level, event, fields);
};

/** Serves the console on loopback to the person at this computer, who is the store's maintainer. */
export async function startConsole(
  backend: Backend,
  { port, tenant = LOCAL_TENANT }: { port: number; tenant?: string | undefined },
): Promise<RunningConsole> {
  const links = new OneTimeLinks();
  const machine = localMachine();
  const { url, stop } = await startServer(backend, {
    port,
    log: logFaults,
    async identify(secret) {
      links.admit(secret);
      const runtime = await backend.runtimeFor(tenant, { name: "maintainer", role: "maintainer" });
      return { id: "console", tenant, runtime: { ...runtime, machine } };
    },
  });
  return { link: () => links.issue(url), stop };
}
