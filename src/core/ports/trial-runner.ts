import type { Branch } from "../records/lesson.ts";
import type { CommandJudge } from "../settings/gate-settings.ts";

export interface CommandResult {
  /** null if it was stopped at its time limit or by a signal. */
  exit_code: number | null;
  timed_out: boolean;
  /** The end of each stream, not yet masked. */
  stdout: string;
  stderr: string;
}

export interface PatchTrial {
  /** The commit that it was applied to. */
  base: string;
  /** Why it doesn't apply, if it doesn't. */
  refusal?: string;
  /** Reverting it gave back the very same tree. */
  reversible: boolean;
}

/** Runs what a maintainer asks for in order to judge a lesson. Nothing here touches a user's working tree or index. */
export interface TrialRunner {
  /** A text file, however it was saved. Throws `invalid_input` if it can't be read. */
  readText(path: string): Promise<string>;
  /** Runs a judge with a clean environment, in `folder` or else an empty one. Throws `unavailable` if it can't start. */
  run(judge: CommandJudge, stdin: string, folder?: string): Promise<CommandResult>;
  /** The top folder of the git repository at `cwd`, if there is one with a commit. */
  repositoryAt(cwd: string): Promise<string | undefined>;
  /** Applies and reverts a diff on HEAD. If it applies, `test` is called with a scratch worktree that holds it. */
  tryPatch(repository: string, diff: string, test?: (folder: string) => Promise<void>): Promise<PatchTrial>;
  /** Commits a diff on top of HEAD as a new branch, named `name` or, if that is taken, `name` and a number. */
  createBranch(repository: string, patch: { name: string; diff: string; message: string }): Promise<Branch>;
  /** Deletes the branch unless someone has moved it or checked it out. Says whether it is gone. */
  removeBranch(branch: Branch): Promise<boolean>;
}
