import { once } from "node:events";
import type { Policy } from "../../../core/actor.ts";
import { HardwonError } from "../../../core/errors.ts";
import { reflectionChore, teamChores } from "../../http/chores.ts";
import { logToStderr } from "../../http/log.ts";
import { startServer } from "../../http/start-server.ts";
import { openOptions, withBackend } from "../connect.ts";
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
  reflectEvery?: number;
}

export async function runServe(options: ServeOptions): Promise<void> {
  const chores = teamChores({ url: options.webhook, secret: process.env.HARDWON_WEBHOOK_SECRET });
  if (options.reflectEvery !== undefined) {
    if (!(await openOptions(options, {})).settings?.model)
      throw new HardwonError(
        "invalid_input",
        "--reflect-every needs a model.",
        'Set "model" in the settings.',
      );
    chores.push(reflectionChore(options.reflectEvery));
  }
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
