import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseAway } from "../../../adapters/db/postgres/postgres-errors.ts";
import type { Policy } from "../../../core/actor.ts";
import { MINUTE, SECOND } from "../../../core/clock.ts";
import { HardwonError } from "../../../core/errors.ts";
import { type Backend, openBackend } from "../../../sdk/open-backend.ts";
import type { OpenOptions } from "../../../sdk/options.ts";
import { reflectionChore, teamChores } from "../../http/chores.ts";
import { logToStderr } from "../../http/log.ts";
import { startServer } from "../../http/start-server.ts";
import { openOptions } from "../connect.ts";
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

  const backend = await openWhenUp(await openOptions(options, { policy: options.policy }), signalled);
  if (!backend) return;
  try {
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
  } finally {
    await backend.database.close();
  }
}

const LONGEST_WAIT = 2 * MINUTE;

/** A database that is started together with the server may be up later. Gives nothing if `signalled` comes first. */
async function openWhenUp(options: OpenOptions, signalled: Promise<unknown>): Promise<Backend | undefined> {
  const deadline = performance.now() + LONGEST_WAIT;
  for (let pause = SECOND / 4; ; pause = Math.min(2 * pause, 4 * SECOND)) {
    try {
      return await openBackend(options);
    } catch (error) {
      if (!(error instanceof DatabaseAway) || performance.now() > deadline) throw error;
      logToStderr("info", "waiting for the database", { cause: error.message });
    }
    if (await Promise.race([sleep(pause, false), signalled])) return undefined;
  }
}
