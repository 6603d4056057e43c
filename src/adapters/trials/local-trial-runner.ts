import { devNull } from "node:os";
import { join } from "node:path";
import { MINUTE } from "../../core/clock.ts";
import { HardwonError } from "../../core/errors.ts";
import type { CommandResult, PatchTrial, TrialRunner } from "../../core/ports/machine.ts";
import type { Branch } from "../../core/records/lesson.ts";
import type { CommandJudge } from "../../core/settings.ts";
import { inTemporaryFolder } from "../files/in-temporary-folder.ts";
import { MEGABYTE, readTextFile } from "../files/read-text-file.ts";
import { runProgram } from "./run-program.ts";

const LARGEST_DATASET = 256 * MEGABYTE;

/** Tries a lesson out on this machine: runs its judge, and applies its patch away from the user's working tree. */
export function localTrialRunner(): TrialRunner {
  const readText = (path: string): Promise<string> => readTextFile(path, LARGEST_DATASET);
  return { readText, run: runJudge, repositoryAt, tryPatch, createBranch, removeBranch };
}

/** What a program needs in order to start. Tokens and every other variable stay behind. */
const PASSED_ON = ["PATH", "PATHEXT", "SystemRoot", "ComSpec", "LANG"];

function runJudge(
  { command, timeout_ms }: CommandJudge,
  stdin: string,
  folder?: string,
): Promise<CommandResult> {
  return inTemporaryFolder((home) => {
    const inherited = Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]]));
    const env = {
      ...inherited,
      HOME: home,
      USERPROFILE: home,
      TMPDIR: home,
      TEMP: home,
      CI: "1",
      NO_COLOR: "1",
    };
    return runProgram({ command, cwd: folder ?? home, env, stdin, timeout_ms });
  });
}

const AUTHORSHIP = {
  GIT_AUTHOR_NAME: "Hardwon",
  GIT_AUTHOR_EMAIL: "hardwon@localhost",
  GIT_COMMITTER_NAME: "Hardwon",
  GIT_COMMITTER_EMAIL: "hardwon@localhost",
};

async function repositoryAt(cwd: string): Promise<string | undefined> {
  const { exit_code, stdout } = await tryGit(cwd, ["rev-parse", "--show-toplevel", "HEAD"]);
  return exit_code === 0 ? stdout.split(/\r?\n/)[0] : undefined;
}

async function tryPatch(
  ...[repository, diff, test]: Parameters<TrialRunner["tryPatch"]>
): Promise<PatchTrial> {
  const { tree, ...trial } = await stage(repository, diff);
  if (tree === undefined || !test) return trial;
  const commit = await commitTree(repository, tree, trial.base, "Try a patch");
  await inTemporaryFolder(async (scratch) => {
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

async function createBranch(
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

async function removeBranch({ name, commit, repository }: Branch): Promise<boolean> {
  if ((await repositoryAt(repository)) === undefined) return false;
  const tip = await tipOf(repository, name);
  if (tip !== commit) return tip === undefined;
  return (await tryGit(repository, ["branch", "-D", name])).exit_code === 0;
}

/** Applies and reverts the diff in an index of its own, where no file is written and none of its code runs. */
function stage(repository: string, diff: string): Promise<PatchTrial & { tree?: string }> {
  return inTemporaryFolder(async (scratch) => {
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

const TIME_LIMIT = 10 * MINUTE;

/** Inside a git hook these point at the user's own repository and index. */
const LOCATION_VARIABLE = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

interface GitOptions {
  stdin?: string;
  env?: NodeJS.ProcessEnv;
}

/** Runs git with the repository's hooks switched off. */
function tryGit(
  cwd: string,
  args: readonly string[],
  { stdin, env }: GitOptions = {},
): Promise<CommandResult> {
  const inherited = Object.entries(process.env).filter(([name]) => !LOCATION_VARIABLE.test(name));
  return runProgram({
    command: ["git", "-C", cwd, "-c", `core.hooksPath=${devNull}`, "-c", "core.fsmonitor=false", ...args],
    cwd: process.cwd(),
    env: { ...Object.fromEntries(inherited), ...env },
    stdin,
    timeout_ms: TIME_LIMIT,
  });
}

/** What git printed. Throws `unavailable` if it failed. */
async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  const { exit_code, stdout, stderr } = await tryGit(cwd, args, options);
  if (exit_code === 0) return stdout.trim();
  throw new HardwonError(
    "unavailable",
    `git ${args[0]} failed in ${cwd}: ${stderr.trim()}`,
    "Check the repository, and try again.",
  );
}
