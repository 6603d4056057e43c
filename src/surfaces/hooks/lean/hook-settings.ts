import { join } from "node:path";
import { readCached, writeCached } from "../../../adapters/environment/disk-cache.ts";
import { stampOf, statOf } from "../../../adapters/environment/file-stamp.ts";
import { realPath } from "../../../adapters/environment/folders.ts";
import { foldersToTop } from "../../../adapters/environment/project-top.ts";
import { userFolders } from "../../../adapters/user-folders.ts";
import { digest } from "../../../core/digest.ts";
import type { HookSettings } from "../job.ts";
import { patience } from "../patience.ts";
import { runJob } from "./run-job.ts";

/** Checking settings takes the full path. It is asked once, and again when one of their files or its trust changes. */
export async function hookSettings(cwd: string): Promise<HookSettings> {
  const { config } = userFolders();
  const projects = foldersToTop(realPath(cwd)).map((folder) => join(folder, "hardwon.config.json"));
  const files = [join(config, "config.json"), ...projects].filter((path) => statOf(path));
  if (files.length === 0) return {};

  const key = `hook-settings:${files}`;
  const stamps = files
    .map((path) => [path, join(config, "trusted", digest(path))].map((each) => stampOf(statOf(each))))
    .join();
  const cached = readCached<{ stamps: string; settings: HookSettings }>(key);
  if (cached?.stamps === stamps) return cached.settings;
  const settings = await runJob({ job: "settings", store: {}, cwd }, patience(4));
  writeCached(key, { stamps, settings });
  return settings;
}
