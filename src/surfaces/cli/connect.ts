import { loadSettings } from "../../adapters/settings/load-settings.ts";
import { HardwonError } from "../../core/errors.ts";
import { open } from "../../sdk/open.ts";
import { type Backend, openBackend } from "../../sdk/open-backend.ts";
import type { OpenOptions } from "../../sdk/options.ts";
import { connect as connectToServer } from "../../sdk/remote/connect.ts";
import type { Connection } from "../../sdk/track-calls.ts";
import { destinationOf } from "../hooks/destination.ts";
import { drainCaptured } from "../hooks/full/drain-captured.ts";
import type { GlobalOptions } from "./global-options.ts";
import { printWarnings } from "./output.ts";
import { ProgressBar } from "./progress-bar.ts";

/** The options for a command run in this folder, with the user's and the project's settings. */
export async function openOptions(
  { db, tenant }: GlobalOptions,
  overrides: OpenOptions,
): Promise<OpenOptions> {
  const { settings, warnings } = await loadSettings(process.cwd());
  printWarnings(warnings);
  return { db, tenant, cwd: process.cwd(), settings, ...overrides };
}

export function usesServer(options: GlobalOptions): boolean {
  return destinationOf(options).kind === "server";
}

export async function connect(options: GlobalOptions, overrides: OpenOptions = {}): Promise<Connection> {
  if (!usesServer(options)) return open(await openOptions(options, overrides));
  if (!process.env.HARDWON_TOKEN?.trim()) {
    throw new HardwonError(
      "invalid_input",
      "HARDWON_URL is set, and HARDWON_TOKEN is not.",
      "Set it to a token of that server, or unset HARDWON_URL to use your own store.",
    );
  }
  const { cwd, project, role, onProgress } = { cwd: process.cwd(), ...overrides };
  return connectToServer({
    cwd,
    project,
    onProgress,
    role: role === "maintainer" ? undefined : role,
    spool: true,
  });
}

/** Runs `work` on the store, showing its progress, and closes it afterwards. */
export async function withMemory<T>(
  options: GlobalOptions,
  overrides: OpenOptions,
  work: (memory: Connection) => Promise<T>,
): Promise<T> {
  const bar = new ProgressBar();
  const memory = await connect(options, { onProgress: (progress) => bar.update(progress), ...overrides });
  try {
    return await work(memory);
  } finally {
    bar.clear();
    await memory.close();
  }
}

/** As `withMemory`, after storing what hooks have captured and not yet written, so that nothing is out of sight. */
export function withFreshMemory<T>(
  options: GlobalOptions,
  overrides: OpenOptions,
  work: (memory: Connection) => Promise<T>,
): Promise<T> {
  return withMemory(options, overrides, async (memory) => {
    printWarnings((await drainCaptured(memory, options)).warnings);
    return work(memory);
  });
}

/** For the commands that run or administer a server, and so work on the database as a whole. */
export async function withBackend<T>(
  options: GlobalOptions,
  overrides: OpenOptions,
  work: (backend: Backend) => Promise<T>,
): Promise<T> {
  const backend = await openBackend(await openOptions(options, overrides));
  try {
    return await work(backend);
  } finally {
    await backend.database.close();
  }
}
