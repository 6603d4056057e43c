import { isAbsolute, join } from "node:path";
import { isAbsolutePath } from "../../conditions/index.ts";
import { SECOND } from "../../core/clock.ts";
import type { Workspaces } from "../../core/ports/machine.ts";
import type { ProjectIdentity } from "../../core/records/project.ts";
import { realPath, statOf } from "../files/paths.ts";
import { detectEnvironment } from "./detect-environment.ts";
import { readCached, writeCached } from "./disk-cache.ts";
import { projectTop } from "./project-top.ts";
import { checkoutOf, findRepository, type Repository, remoteOf } from "./repository.ts";

export function localWorkspaces(): Workspaces {
  return {
    isFolder: async (path) => statOf(realPath(path))?.isDirectory() ?? false,
    identify,
    detect: detectEnvironment,
  };
}

/** Which project `path` belongs to. With `filesOnly` git is never run, and the root commit may be missing. */
export async function identify(path: string, { filesOnly = false } = {}): Promise<ProjectIdentity> {
  const isAnotherSystems = isAbsolutePath(path) && !isAbsolute(path);
  if (isAnotherSystems) return { path };
  const folder = realPath(path);
  const repository = findRepository(folder);
  const top = repository?.mainTop ?? projectTop(folder);
  return {
    ...(repository && {
      remote: remoteOf(repository),
      root_commit: await rootCommitOf(repository, filesOnly),
      checkout: checkoutOf(repository),
    }),
    path: top,
    ...(folder !== top && { folder }),
  };
}

const TIME_LIMIT = 10 * SECOND;

/**
 * The first commit of the repository. Git is asked once for each checkout, and never when `cachedOnly`.
 * Undefined before any commit, in a shallow clone, and without git: the other aliases serve then.
 */
async function rootCommitOf(repository: Repository, cachedOnly = false): Promise<string | undefined> {
  if (statOf(join(repository.commonFolder, "shallow"))) return undefined;
  const checkout = checkoutOf(repository);
  const key = `root-commit:${checkout}`;
  const cached = checkout && readCached<string>(key);
  if (typeof cached === "string" || cachedOnly) return cached;
  const commit = await askGit(repository);
  if (commit && checkout) writeCached(key, commit);
  return commit;
}

async function askGit({ gitFolder }: Repository): Promise<string | undefined> {
  const { execFile } = await import("node:child_process");
  const command = ["--git-dir", gitFolder, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"];
  const options = { timeout: TIME_LIMIT, windowsHide: true, env: { ...process.env, GIT_NO_LAZY_FETCH: "1" } };
  return new Promise((resolve) => {
    execFile("git", command, options, (error, output) =>
      resolve(error ? undefined : output.trim() || undefined),
    );
  });
}
