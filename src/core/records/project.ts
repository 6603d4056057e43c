/** A project as stored. Rows refer to `id`; `name` is the best of its `aliases` and may change. */
export interface Project {
  id: string;
  name: string;
  aliases: string[];
}

/** What a folder or a recorded run reveals about which project it is. Any part may be missing. */
export interface ProjectIdentity {
  /** A name that a caller or a harness gave. */
  name?: string;
  /** A git remote, as written there or normalised. */
  remote?: string;
  root_commit?: string;
  /** The real path of the project's top folder. */
  path?: string;
}
