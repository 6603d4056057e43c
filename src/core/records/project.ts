import type { EnvironmentValue } from "./environment.ts";

/** A project as stored. Rows refer to `id`; `name` is the best of its `aliases` and may change. */
export interface Project {
  id: string;
  name: string;
  aliases: string[];
}

/** What a folder or a recorded run reveals about which project it is. Any part may be missing. */
export interface ProjectIdentity {
  /** A name that a caller or a harness gave. It may be a remote or a path too, and it overrides the rest. */
  name?: string | undefined;
  /** A git remote, as written there or normalised. */
  remote?: string | undefined;
  /** The remote that git printed in a session. It counts only where nothing else says which repository that was. */
  shown_remote?: string | undefined;
  root_commit?: string | undefined;
  /** Tells one `.git` folder from any other, wherever it is moved and whatever its remotes become. */
  checkout?: string | undefined;
  /** The real path of the project's top folder. */
  path?: string | undefined;
  /** The subfolder or worktree that was looked at, when that isn't `path`. */
  folder?: string | undefined;
}

/** The newest observation of each key in a project's recorded runs. */
export type KnownFacts = Record<string, { value: EnvironmentValue; observed_at: string }>;
