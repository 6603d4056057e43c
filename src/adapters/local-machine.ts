import type { Machine } from "../core/ports/machine.ts";
import { localWorkspaces } from "./environment/local-workspaces.ts";
import { dropLoggedWords } from "./files/session-logs.ts";
import { localRepositories } from "./git/local-repositories.ts";
import { localTranscriptFiles } from "./transcripts/local-transcript-files.ts";
import { localTrialRunner } from "./trials/local-trial-runner.ts";

export function localMachine(): Machine {
  return {
    workspaces: localWorkspaces(),
    transcripts: localTranscriptFiles(),
    trials: localTrialRunner(),
    repositories: localRepositories(),
    dropLoggedWords,
  };
}
