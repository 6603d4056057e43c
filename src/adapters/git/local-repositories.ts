import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { FileCommit, Repositories, Repository } from "../../core/ports/machine.ts";
import { runGit } from "./run-git.ts";

const NO_CONTENT = /^0+$/;
const MOST_RENAMES = 20;

export function localRepositories(): Repositories {
  return {
    at(given) {
      const folder = given.replace(/^~(?=$|[\\/])/, homedir);
      for (let top = resolve(folder); ; top = dirname(top)) {
        if (existsSync(join(top, ".git"))) return new GitRepository(top, resolve(folder));
        if (top === dirname(top)) return undefined;
      }
    },
  };
}

class GitRepository implements Repository {
  private readonly root: string;
  private readonly folder: string;

  constructor(root: string, folder: string) {
    this.root = root;
    this.folder = folder;
  }

  pathOf(file: string): string {
    const fromFolder = resolve(this.folder, file);
    // From a subfolder people write paths either way, so the files themselves decide.
    const meantFromTop = !isAbsolute(file) && !existsSync(fromFolder) && existsSync(join(this.root, file));
    if (meantFromTop) return file;
    const inside = [this.root, realpathSync(this.root)]
      .map((root) => relative(root, fromFolder))
      .find((path) => path.split(sep)[0] !== ".." && !isAbsolute(path));
    return inside?.split(sep).join("/") ?? file;
  }

  async resolve(revision: string): Promise<string | undefined> {
    const args = ["rev-list", "--max-count=1", "--ignore-missing", "--end-of-options", revision, "--"];
    return (await runGit(this.root, args)).trim() || undefined;
  }

  async commitsOfFile(path: string): Promise<FileCommit[]> {
    let commits = await this.follow(path);
    for (let renames = 0; renames < MOST_RENAMES; renames++) {
      const laterName = await this.renamedBy(commits[0]);
      if (!laterName) break;
      commits = await this.follow(laterName);
    }
    return commits;
  }

  commitsOfSymbol(symbol: string): Promise<FileCommit[]> {
    const literal = symbol.replace(/[.*+?^$(){}|[\]\\]/g, "\\$&");
    return readLog(this.root, [`-G(^|[^A-Za-z0-9_])${literal}([^A-Za-z0-9_]|$)`, "HEAD", "--"]);
  }

  private follow(path: string): Promise<FileCommit[]> {
    return readLog(this.root, ["--follow", "HEAD", "--", path]);
  }

  /** git only follows renames backwards: under its old name, a renamed file seems to have been deleted. */
  private async renamedBy(last: FileCommit | undefined): Promise<string | undefined> {
    if (!last || !NO_CONTENT.test(last.after)) return undefined;
    const touched = await readLog(this.root, ["--max-count=1", last.hash, "--"]);
    return touched.find(({ path, previous_path }) => previous_path === last.path && path !== last.path)?.path;
  }
}

const MOST_COMMITS = 300;

const FORMAT = [
  "--format=%x00%x00%H%x00%aI%x00%B",
  "--raw",
  "--root",
  "--no-abbrev",
  "--find-renames",
  "--no-textconv",
  "--no-ext-diff",
  "--encoding=UTF-8",
  "-z",
];

const HASH = /^[0-9a-f]{40,64}$/;
const FILE_CHANGE = /^\n?:\d+ \d+ (?<before>[0-9a-f]+) (?<after>[0-9a-f]+) (?<status>[A-Z])\d*$/;

/** One entry for each file that each commit chosen by `args` touched, newest first. */
async function readLog(root: string, args: string[]): Promise<FileCommit[]> {
  // With --ignore-missing, a repository that has no commit yet has an empty history.
  const output = await runGit(root, [
    "log",
    ...FORMAT,
    `--max-count=${MOST_COMMITS}`,
    "--ignore-missing",
    ...args,
  ]);
  const fields = output.split("\0").values();
  const next = (): string => fields.next().value ?? "";
  const entries: FileCommit[] = [];
  let commit: Pick<FileCommit, "hash" | "at" | "message"> | undefined;

  for (const field of fields) {
    const change = FILE_CHANGE.exec(field)?.groups as
      | { before: string; after: string; status: string }
      | undefined;
    if (HASH.test(field)) {
      commit = { hash: field, at: new Date(next()).toISOString(), message: next().trim() };
    } else if (commit && change) {
      const previous_path = next();
      const path = "RC".includes(change.status) ? next() : previous_path;
      entries.push({ ...commit, path, previous_path, before: change.before, after: change.after });
    }
  }
  return entries;
}
