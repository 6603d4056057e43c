/** A commit, as it touched one file. */
export interface FileCommit {
  hash: string;
  at: string;
  message: string;
  /** The file's path after the commit, and the one that it had before. */
  path: string;
  previous_path: string;
  /** The ids of the file's content before and after. */
  before: string;
  after: string;
}

/** A git repository, which is only ever read. Lists are newest first, and stop at a few hundred commits. */
export interface Repository {
  /** The path from the repository's top, for one that is absolute or is meant from the opening folder. */
  pathOf(file: string): string;
  /** The commit that a name such as `HEAD` or a short hash stands for. */
  resolve(revision: string): Promise<string | undefined>;
  /** Follows renames in both directions. */
  commitsOfFile(path: string): Promise<FileCommit[]>;
  /** The commits that added or removed a line naming the symbol. */
  commitsOfSymbol(symbol: string): Promise<FileCommit[]>;
}

export interface Repositories {
  /** The repository that `folder` lies in, if any. Its reads throw `unavailable` when git fails. */
  at(folder: string): Repository | undefined;
}
