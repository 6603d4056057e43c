import type { Repositories } from "./repositories.ts";
import type { TranscriptFiles } from "./transcript-files.ts";
import type { TrialRunner } from "./trial-runner.ts";
import type { Workspaces } from "./workspaces.ts";

/** The files and programs of the computer that the caller is on. */
export interface Machine {
  workspaces: Workspaces;
  transcripts: TranscriptFiles;
  trials: TrialRunner;
  repositories: Repositories;
}
