import type { Warning } from "../errors.ts";
import type { Environment } from "../records/environment.ts";
import type { Branch } from "../records/lesson.ts";
import type { ProjectIdentity } from "../records/project.ts";
import type { Run, RunOutcome } from "../records/run.ts";
import type { Span } from "../records/span.ts";
import type { CommandJudge } from "../settings.ts";

/** The files and programs of the computer that the caller is on. */
export interface Machine {
  workspaces: Workspaces;
  transcripts: TranscriptFiles;
  trials: TrialRunner;
  repositories: Repositories;
  /** Deletes what hooks have noted of people's words in running sessions. */
  dropLoggedWords(): void;
}

export interface Detection {
  environment: Environment;
  /** One for each file that could not be read. What it would have told is left unknown. */
  warnings: Warning[];
}

/** Folders on the caller's computer. Looking at one never changes it or runs its code. */
export interface Workspaces {
  isFolder(path: string): Promise<boolean>;
  /** Which project a folder belongs to. One that is gone, or is another system's, is known by its path alone. */
  identify(folder: string): Promise<ProjectIdentity>;
  /** The folder's facts, with the `tool.` and `file.` keys among `keys` as well as the usual ones. */
  detect(folder: string, keys?: Iterable<string>): Promise<Detection>;
}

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

/** A file, or a line of one, that could not be read. The reason never quotes the file's content. */
export interface Skip {
  path: string;
  reason: string;
}

export interface TranscriptFile {
  path: string;
  bytes: number;
  /** Changes whenever reading the file again could give something new. Its first word is the readers' version. */
  stamp: string;
}

/** A run or its next part, with how far into the file reading has come; some spans of traces; or something that was left out. */
export type Reading = { run: Run; bytes_read: number } | { spans: Span[] } | { skipped: Skip };

export interface Verdicts {
  /** By a run's session id or label. */
  outcomes: Map<string, RunOutcome>;
  skipped: Skip[];
}

export interface TranscriptFiles {
  /** The coding agents' history folders, as far as they exist. */
  defaultFolders(): Promise<string[]>;
  /** The files at or under `paths`, each once, in a stable order. A path that doesn't exist is `invalid_input`. */
  list(paths: readonly string[]): Promise<{ files: TranscriptFile[]; skipped: Skip[] }>;
  /** Runs as their files tell them, not yet cleaned or masked. A long one comes in consecutive parts. */
  read(paths: readonly string[]): AsyncIterable<Reading>;
  /** Whether the user has paused the project that a run shows. */
  isExcluded(project: ProjectIdentity): Promise<boolean>;
  /** Reads a CSV or JSON file of verdicts. One that holds none is `invalid_input`. */
  verdicts(path: string): Promise<Verdicts & { path: string }>;
}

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
