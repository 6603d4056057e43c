import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "./temporary-folder.ts";

/** A real repository, removed when the running test ends. Its commits are a day apart, from 2 March 2025. */
export function gitRepository() {
  const folder = temporaryFolder();
  let day = 1;

  function git(...args: string[]): string {
    const date = new Date(Date.UTC(2025, 2, day)).toISOString();
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    return execFileSync("git", [...identity, ...args], { cwd: folder, env, encoding: "utf8" }).trim();
  }

  /** Writes `files`, commits everything, and returns the commit's hash. */
  function commit(message: string, files: Record<string, string> = {}): string {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    day++;
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message", message);
    return git("rev-parse", "HEAD");
  }

  function revert(hash: string): string {
    day++;
    git("revert", "--no-edit", hash);
    return git("rev-parse", "HEAD");
  }

  git("init", "--quiet", "--initial-branch=main");
  return { folder, git, commit, revert };
}
