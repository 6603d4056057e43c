import { randomBytes } from "node:crypto";
import { localMachine } from "../../adapters/local-machine.ts";
import { digest } from "../../core/digest.ts";
import { LOCAL_TENANT } from "../../sdk/destination.ts";
import type { Backend } from "../../sdk/open-backend.ts";
import { type Log, logToStderr } from "./log.ts";
import { Refusal } from "./refusal.ts";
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

const PAIR = /^([\w-]+)\.[\w-]{32,}$/;

/**
 * The links that open a local console. The first tab to open one sends `<token>.<a secret of its own>`, which
 * spends the token and makes that pair the tab's session. What a terminal or a browser's history kept is then useless.
 */
class OneTimeLinks {
  private readonly unspent = new Set<string>();
  private readonly sessions = new Set<string>();

  /** The token is in the fragment, which a browser neither sends nor passes on as a referrer. */
  issue(url: string): string {
    const token = randomBytes(24).toString("base64url");
    this.unspent.add(digest(token));
    return `${url}/#token=${token}`;
  }

  /** Throws unless the secret is a tab's session, or opens one. */
  admit(secret: string): void {
    const token = PAIR.exec(secret)?.[1];
    if (token !== undefined && this.unspent.delete(digest(token))) this.sessions.add(digest(secret));
    if (this.sessions.has(digest(secret))) return;
    throw new Refusal(401, {
      code: "forbidden",
      message: "This link has been used already, or is from an earlier run.",
      hint: "Press Enter where `hardwon ui` is running to get a new one.",
    });
  }
}
