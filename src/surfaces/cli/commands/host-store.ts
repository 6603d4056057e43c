import { randomBytes } from "node:crypto";
import { text } from "node:stream/consumers";
import { localMachine } from "../../../adapters/local-machine.ts";
import { digest } from "../../../core/digest.ts";
import { LOCAL_TENANT, namedStore } from "../../../sdk/destination.ts";
import { unauthorised } from "../../http/authenticate.ts";
import { startServer } from "../../http/start-server.ts";
import { withBackend } from "../connect.ts";
import type { GlobalOptions } from "../options.ts";

/**
 * Serves the store on loopback to the program that started it, as the SDK's `open()` would in that program's own
 * process. It prints one line of JSON with its address and a secret, and stops when its stdin closes.
 */
export async function runHostStore(
  options: GlobalOptions & { project?: string; cwd?: string },
): Promise<void> {
  const { project, cwd } = options;
  const { tenant = LOCAL_TENANT } = namedStore(options);
  const token = randomBytes(32).toString("base64url");
  const local = { machine: localMachine(), defaults: { project, cwd } };
  // Ctrl+C reaches the whole group, and the parent may still have things to store.
  process.on("SIGINT", () => undefined);

  await withBackend(options, {}, async (backend) => {
    const { url, stop } = await startServer(backend, {
      port: 0,
      log: () => undefined,
      async identify(secret) {
        if (digest(secret) !== digest(token)) throw unauthorised("The token is not this process's.");
        const runtime = await backend.runtimeFor(tenant, { name: "maintainer", role: "maintainer" });
        return { id: "parent", tenant, runtime: { ...runtime, ...local } };
      },
    });
    process.stdout.write(`${JSON.stringify({ url, token })}\n`);
    await text(process.stdin);
    await stop();
  });
}
