import { once } from "node:events";
import { type Command, Option } from "commander";
import { POLICIES, type Policy } from "../../../core/actor.ts";
import { DEFAULT_LIMITS } from "../../http/default-limits.ts";
import { logToStderr } from "../../http/log.ts";
import { withBackend } from "../connect.ts";
import type { GlobalOptions } from "../global-options.ts";
import { printResult } from "../output.ts";
import { wholeNumber } from "../whole-number.ts";

interface ServeOptions extends GlobalOptions {
  port: number;
  host: string;
  allowHost?: string[];
  policy: Policy;
  maxBody: number;
  rateLimit: number;
  webhook?: string;
}

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("Serve a team over HTTP: the operations, MCP, mem0's routes and the console.")
    .option("--port <number>", "0 takes any free port", wholeNumber(0, 65_535), 7420)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--allow-host <names...>", "the DNS names that clients reach it by")
    .addOption(
      new Option("--policy <name>", "a stored team policy is never loosened")
        .choices(POLICIES)
        .default("team"),
    )
    .option("--max-body <bytes>", "the largest request", wholeNumber(1, 2 ** 28), DEFAULT_LIMITS.maxBodyBytes)
    .option(
      "--rate-limit <number>",
      "requests a minute for each token",
      wholeNumber(1, 1e9),
      DEFAULT_LIMITS.requestsPerMinute,
    )
    .addOption(new Option("--webhook <url>", "where to announce new candidates").env("HARDWON_WEBHOOK_URL"))
    .action((_options: unknown, command: Command) => serve(command.optsWithGlobals()));
}

async function serve(options: ServeOptions): Promise<void> {
  const [{ startServer }, { teamChores }] = await Promise.all([
    import("../../http/start-server.ts"),
    import("../../http/chores.ts"),
  ]);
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
