import { jobSession, noteInJobFile } from "../../adapters/job-file.ts";
import { loadSettings } from "../../adapters/settings/load-settings.ts";
import type { SettingsInput } from "../../core/settings.ts";
import { callOperation } from "../../sdk/bind-operations.ts";
import { namedStore } from "../../sdk/destination.ts";
import type { Backend } from "../../sdk/open-backend.ts";
import { type DestinationOptions, openDestination } from "../../sdk/open-destination.ts";
import type { OpenOptions } from "../../sdk/options.ts";
import { type Connection, trackCalls } from "../../sdk/track-calls.ts";
import { drainCaptured } from "../hooks/full/drain-captured.ts";
import type { GlobalOptions } from "./options.ts";
import { printWarnings } from "./output.ts";
import { ProgressBar } from "./progress-bar.ts";

type Overrides = Partial<DestinationOptions>;

/** The options that open the database itself from this folder, whatever `HARDWON_URL` says. */
export async function openOptions(options: GlobalOptions, overrides: OpenOptions): Promise<OpenOptions> {
  return { ...namedStore(options), cwd: process.cwd(), settings: await settingsHere(), ...overrides };
}

async function settingsHere(): Promise<SettingsInput> {
  const { settings, warnings } = await loadSettings(process.cwd());
  printWarnings(warnings);
  return settings;
}

/** The store or the server, for a command that is run in this folder. */
export function connect(options: GlobalOptions, overrides: Overrides = {}): Promise<Connection> {
  return openDestination(options, { cwd: process.cwd(), settings: settingsHere, spool: true, ...overrides });
}

/** Runs `work` on the store, showing its progress, and closes it afterwards. */
export async function withMemory<T>(
  options: GlobalOptions,
  overrides: Overrides,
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
  overrides: Overrides,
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
  const { openBackend } = await import("../../sdk/open-backend.ts");
  const backend = await openBackend(await openOptions(options, overrides));
  try {
    return await work(backend);
  } finally {
    await backend.database.close();
  }
}

const SHOWS_LESSONS = ["playbook_recall", "action_check"];

/** Inside `hardwon run`, the same connection, noting each session that asks for lessons so that it gets the verdict. */
export function notingSessions(memory: Connection): Connection {
  const fallback = jobSession();
  if (fallback === undefined) return memory;
  return trackCalls(async (operation, given) => {
    if (!SHOWS_LESSONS.includes(operation.name)) return callOperation(memory, operation, given);
    const session_id = Object(given).session_id ?? fallback;
    const result = await callOperation(memory, operation, { ...Object(given), session_id });
    printWarnings(noteInJobFile(session_id));
    return result;
  }, memory.close);
}
