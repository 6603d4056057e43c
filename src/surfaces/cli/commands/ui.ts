import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { HardwonError, messageOf } from "../../../core/errors.ts";
import { destinationOf, namedStore } from "../../../sdk/destination.ts";
import type { Backend } from "../../../sdk/open-backend.ts";
import type { RunningConsole } from "../../http/start-server.ts";
import { withBackend } from "../connect.ts";
import { CONSOLE_PORT, type GlobalOptions } from "../options.ts";
import { printResult, printWarnings } from "../output.ts";

const OPENERS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

interface UiOptions extends GlobalOptions {
  port?: number;
  open: boolean;
}

export async function runUi(options: UiOptions): Promise<void> {
  const { url } = destinationOf(options);
  if (url) return show(url, "That is your team's server. Sign in with your token.", options);
  const signalled = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  await withBackend(options, {}, async (backend) => {
    const { link, stop } = await start(backend, options);
    const note = "The link works once. Press Enter for another, or Ctrl+C to stop.";
    show(link(), note, options);
    const keys = createInterface({ input: process.stdin }).on("line", () => show(link(), note, options));
    await signalled;
    keys.close();
    await stop();
  });
}

async function start(backend: Backend, options: UiOptions): Promise<RunningConsole> {
  const { port } = options;
  const { tenant } = namedStore(options);
  const { startConsole } = await import("../../http/start-server.ts");
  return startConsole(backend, { port: port ?? CONSOLE_PORT, tenant }).catch((error: unknown) => {
    const mayMove = port === undefined && error instanceof HardwonError && error.code === "unavailable";
    if (!mayMove) throw error;
    return startConsole(backend, { port: 0, tenant });
  });
}

function show(url: string, note: string, options: UiOptions): void {
  printResult({ url }, () => `The console is at ${url}\n${note}`, options);
  if (!options.open) return;
  const [opener, ...flags] = OPENERS[process.platform] ?? ["xdg-open"];
  spawn(opener, [...flags, url], { stdio: "ignore", detached: true })
    .on("error", (error) => {
      const message = `No browser could be started (${messageOf(error)}). Open the link yourself.`;
      printWarnings([{ code: "no_browser", message }]);
    })
    .unref();
}
