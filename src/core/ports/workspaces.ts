import type { Warning } from "../errors.ts";
import type { Environment } from "../records/environment.ts";
import type { ProjectIdentity } from "../records/project.ts";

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
