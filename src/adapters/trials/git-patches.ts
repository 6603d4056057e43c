import { join } from "node:path";
import { HardwonError } from "../../core/errors.ts";
import type { PatchTrial, TrialRunner } from "../../core/ports/trial-runner.ts";
import type { Branch } from "../../core/records/lesson.ts";
import { git, tryGit } from "./git.ts";
import { inScratchFolder } from "./in-scratch-folder.ts";

const AUTHORSHIP = {
  GIT_AUTHOR_NAME: "Hardwon",
  GIT_AUTHOR_EMAIL: "hardwon@localhost",
  GIT_COMMITTER_NAME: "Hardwon",
  GIT_COMMITTER_EMAIL: "hardwon@localhost",
};

export async function repositoryAt(cwd: string): Promise<string | undefined> {
  const { exit_code, stdout } = await tryGit(cwd, ["rev-parse", "--show-toplevel", "HEAD"]);
  return exit_code === 0 ? stdout.split(/\r?\n/)[0] : undefined;
}

export async function tryPatch(
  ...[repository, diff, test]: Parameters<TrialRunner["tryPatch"]>
): Promise<PatchTrial> {
  const { tree, ...trial } = await stage(repository, diff);
  if (tree === undefined || !test) return trial;
  const commit = await commitTree(repository, tree, trial.base, "Try a patch");
  await inScratchFolder(async (scratch) => {
    const worktree = join(scratch, "tree");
    await git(repository, ["worktree", "add", "--quiet", "--detach", worktree, commit]);
    try {
      await test(worktree);
    } finally {
      await git(repository, ["worktree", "remove", "--force", worktree]);
    }
  });
  return trial;
}

export async function createBranch(
  ...[repository, patch]: Parameters<TrialRunner["createBranch"]>
): Promise<Branch> {
  const { base, tree, refusal } = await stage(repository, patch.diff);
  if (tree === undefined) {
    throw new HardwonError(
      "conflict",
      `The patch doesn't apply to HEAD: ${refusal}`,
      "Propose a version made against HEAD.",
    );
  }
  const commit = await commitTree(repository, tree, base, patch.message);
  let name = patch.name;
  for (let attempt = 2; await tipOf(repository, name); attempt++) name = `${patch.name}-${attempt}`;
  await git(repository, ["branch", "--no-track", name, commit]);
  return { name, commit, repository };
}

export async function removeBranch({ name, commit, repository }: Branch): Promise<boolean> {
  if ((await repositoryAt(repository)) === undefined) return false;
  const tip = await tipOf(repository, name);
  if (tip !== commit) return tip === undefined;
  return (await tryGit(repository, ["branch", "-D", name])).exit_code === 0;
}

/** Applies and reverts the diff in an index of its own, where no file is written and none of its code runs. */
function stage(repository: string, diff: string): Promise<PatchTrial & { tree?: string }> {
  return inScratchFolder(async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, "index") };
    const stdin = diff.endsWith("\n") ? diff : `${diff}\n`;
    const strip = /^(?:--- "?a|\+\+\+ "?b|diff --git "?a)\//m.test(diff) ? "-p1" : "-p0";
    const apply = ["apply", "--cached", "--whitespace=nowarn", strip];
    const base = await git(repository, ["rev-parse", "HEAD"]);
    await git(repository, ["read-tree", base], { env });
    const before = await git(repository, ["write-tree"], { env });

    const applied = await tryGit(repository, apply, { env, stdin });
    if (applied.exit_code !== 0) return { base, refusal: applied.stderr.trim(), reversible: false };
    const tree = await git(repository, ["write-tree"], { env });
    await tryGit(repository, [...apply, "--reverse"], { env, stdin });
    return { base, tree, reversible: (await git(repository, ["write-tree"], { env })) === before };
  });
}

function commitTree(repository: string, tree: string, parent: string, message: string): Promise<string> {
  return git(repository, ["commit-tree", "--no-gpg-sign", "-p", parent, tree], {
    stdin: `${message}\n`,
    env: AUTHORSHIP,
  });
}

async function tipOf(repository: string, branch: string): Promise<string | undefined> {
  const { exit_code, stdout } = await tryGit(repository, [
    "rev-parse",
    "--verify",
    "--quiet",
    `refs/heads/${branch}`,
  ]);
  return exit_code === 0 ? stdout.trim() : undefined;
}
