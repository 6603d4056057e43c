import { spawn } from "node:child_process";
import { closeSync, mkdirSync, openSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { identify } from "../../../adapters/environment/local-workspaces.ts";
import { userFolders } from "../../../adapters/files/user-folders.ts";
import { loadSettings } from "../../../adapters/settings/load-settings.ts";
import { digest } from "../../../core/digest.ts";
import { codeOf } from "../../../core/errors.ts";
import { destinationOf, type StoreOptions } from "../../../sdk/destination.ts";

/**
 * For a user who has set `reflection.daily`, starts a reflection on the project at `cwd`, unless one was started
 * today (UTC). It doesn't wait for it. `cli` is the path of Hardwon's command.
 */
export async function reflectDaily(store: StoreOptions, cwd: string, cli: string): Promise<void> {
  if ((await loadSettings(cwd)).settings.reflection?.daily === undefined) return;
  const { options, url, env } = destinationOf(store);
  const { remote, root_commit, path } = await identify(cwd);
  const log = claimToday(digest([options, url ?? null, remote ?? root_commit ?? path ?? cwd]).slice(0, 16));
  if (log === undefined) return;
  const child = spawn(process.execPath, [cli, "reflect-daily"], {
    ...{ cwd, env: { ...process.env, ...env }, detached: true, windowsHide: true },
    stdio: ["ignore", "ignore", log],
  });
  child.unref();
  closeSync(log);
}

/** Whoever creates the day's log has the day's run. Returns the open file, or undefined if it was there. */
function claimToday(name: string): number | undefined {
  const folder = join(userFolders().data, "reflections");
  const today = new Date().toISOString().slice(0, 10);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const file of readdirSync(folder))
    if (file.endsWith(`-${name}.log`) && file < today) rmSync(join(folder, file), { force: true });
  try {
    return openSync(join(folder, `${today}-${name}.log`), "wx", 0o600);
  } catch (error) {
    if (codeOf(error) === "EEXIST") return undefined;
    throw error;
  }
}
