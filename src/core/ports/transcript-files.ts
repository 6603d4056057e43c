import type { ProjectIdentity } from "../records/project.ts";
import type { Run, RunOutcome } from "../records/run.ts";

/** A file, or a line of one, that could not be read. The reason never quotes the file's content. */
export interface Skip {
  path: string;
  reason: string;
}

export interface TranscriptFile {
  path: string;
  bytes: number;
  /** Changes whenever reading the file again could give something new. */
  stamp: string;
}

/** A run or its next part, with how far into the file reading has come; or something that was left out. */
export type Reading = { run: Run; bytes_read: number } | { skipped: Skip };

export interface Verdicts {
  /** By a run's session id or label. */
  outcomes: Map<string, RunOutcome>;
  skipped: Skip[];
}

export interface TranscriptFiles {
  /** The history folders of Claude Code, Codex CLI and Gemini CLI, as far as they exist. */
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
