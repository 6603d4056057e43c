import type { FileCommit } from "../../core/ports/repositories.ts";
import { runGit } from "./run-git.ts";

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
export async function readLog(root: string, args: string[]): Promise<FileCommit[]> {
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
