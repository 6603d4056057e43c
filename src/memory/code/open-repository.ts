import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Repository } from "../../core/ports/machine.ts";
import { normalisePath } from "./code-names.ts";

export function openRepository(context: Context, cwd: string | undefined): Repository | undefined {
  return cwd === undefined ? undefined : context.machine?.repositories.at(cwd);
}

/** The spelling under which a file's changes are kept: from the repository's top, where there is one. */
export function projectPath(file: string, repository: Repository | undefined): string {
  const path = normalisePath(file);
  return repository ? normalisePath(repository.pathOf(path)) : path;
}

/** What `read` gets from git. When git fails, that is a warning, since the recorded changes still stand. */
export async function unlessGitFails<T>(
  context: Context,
  read: () => Promise<T> | undefined,
): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof HardwonError)) throw error;
    context.warn({ code: "git_unavailable", message: error.message });
    return undefined;
  }
}
