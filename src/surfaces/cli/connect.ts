import { type Hardwon, open } from "../../sdk/open.ts";
import type { OpenOptions } from "../../sdk/options.ts";
import type { GlobalOptions } from "./global-options.ts";
import { ProgressBar } from "./progress-bar.ts";

/** Opens the store for a command run in this folder, with the user's and the project's settings. */
export async function connect({ db }: GlobalOptions, overrides: OpenOptions = {}): Promise<Hardwon> {
  return open({ db, cwd: process.cwd(), ...overrides });
}

/** Runs `work` on the store, showing its progress, and closes it afterwards. */
export async function withMemory<T>(
  options: GlobalOptions,
  overrides: OpenOptions,
  work: (memory: Hardwon) => Promise<T>,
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
