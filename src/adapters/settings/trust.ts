import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { digest } from "../../core/digest.ts";
import { HardwonError } from "../../core/errors.ts";
import type { SettingsInput } from "../../core/settings.ts";
import { statOf } from "../files/paths.ts";
import { userFolders } from "../files/user-folders.ts";
import { PROJECT_SETTINGS, readProjectSettings, type SettingsFile } from "./settings-file.ts";

/** What a cloned repository may set unasked. Every other key, and so any new one, needs trust. */
const HARMLESS_KEYS = new Set(["policy", "vocabulary", "aliases"]);

export interface ProjectTrust {
  path: string;
  digest: string;
  trusted: boolean;
  /** The settings that count only once the file is trusted, for a person to look over. */
  guarded: Record<string, unknown>;
}

export function guardedKeys(settings: SettingsInput): string[] {
  return Object.keys(settings).filter((key) => !HARMLESS_KEYS.has(key));
}

export function isTrusted(file: SettingsFile): boolean {
  return statOf(markOf(file)) !== undefined;
}

/** What trusting the project's file would allow. Throws `not_found` if it has none. */
export async function inspectTrust(cwd: string): Promise<ProjectTrust> {
  return describe(await projectFile(cwd));
}

/**
 * Lets the project's file, as it reads now and where it is now, set anything that the user's own file can.
 * `reviewed` is the digest that the user was shown: if the file has changed since, this throws `conflict`.
 */
export async function trustProject(cwd: string, reviewed?: string): Promise<ProjectTrust> {
  const file = await projectFile(cwd);
  if (reviewed !== undefined && reviewed !== file.digest) {
    throw new HardwonError("conflict", `${file.path} changed after it was shown.`, "Look it over again.");
  }
  await rm(dirname(markOf(file)), { recursive: true, force: true });
  await mkdir(dirname(markOf(file)), { recursive: true, mode: 0o700 });
  await writeFile(markOf(file), `${file.path}\n`, { mode: 0o600 });
  return describe(file);
}

export async function distrustProject(cwd: string): Promise<ProjectTrust> {
  const file = await projectFile(cwd);
  await rm(dirname(markOf(file)), { recursive: true, force: true });
  return describe(file);
}

async function projectFile(cwd: string): Promise<SettingsFile> {
  const file = await readProjectSettings(cwd);
  if (file) return file;
  throw new HardwonError(
    "not_found",
    `The project at ${cwd} has no ${PROJECT_SETTINGS}.`,
    "There is nothing to trust.",
  );
}

function describe(file: SettingsFile): ProjectTrust {
  const keys = guardedKeys(file.settings);
  const guarded = Object.fromEntries(Object.entries(file.settings).filter(([key]) => keys.includes(key)));
  return { path: file.path, digest: file.digest, trusted: isTrusted(file), guarded };
}

/** Trust is a file of its own for each project, so that two processes can't overwrite each other's. */
function markOf(file: SettingsFile): string {
  return join(userFolders().config, "trusted", digest(file.path), file.digest);
}
