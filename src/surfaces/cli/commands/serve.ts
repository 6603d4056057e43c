import { once } from "node:events";
import type { Policy } from "../../../core/actor.ts";
import { teamChores } from "../../http/chores.ts";
import { logToStderr } from "../../http/log.ts";
import { startServer } from "../../http/start-server.ts";
import { withBackend } from "../connect.ts";
import type { GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";

interface ServeOptions extends GlobalOptions {
  port: number;
  host: string;
  allowHost?: string[];
  policy: Policy;
  maxBody: number;
  rateLimit: number;
  webhook?: string;
}

export async function runServe(options: ServeOptions): Promise<void> {
  const chores = teamChores({ url: options.webhook, secret: process.env.HARDWON_WEBHOOK_SECRET });
  const signalled = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);

  await withBackend(options, { policy: options.policy }, async (backend) => {
    const { url, stop } = await startServer(backend, {
      host: options.host,
      port: options.port,
      allowedHosts: options.allowHost,
      maxBodyBytes: options.maxBody,
      requestsPerMinute: options.rateLimit,
      chores,
    });
    logToStderr("info", "listening", { url, policy: options.policy });
    printResult({ url }, () => `Hardwon is listening on ${url}`, options);
    await signalled;
    logToStderr("info", "draining");
    await stop();
  });
}
