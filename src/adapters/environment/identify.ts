import { isAbsolute } from "node:path";
import { isAbsolutePath } from "../../conditions/normalise-path.ts";
import type { ProjectIdentity } from "../../core/records/project.ts";
import { realPath } from "./folders.ts";
import { projectTop } from "./project-top.ts";
import { checkoutOf, findRepository, remoteOf } from "./repository.ts";
import { rootCommitOf } from "./root-commit.ts";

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
