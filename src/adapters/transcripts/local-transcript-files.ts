import { existsSync } from "node:fs";
import { homedir } from "node:os";
import type { TranscriptFiles } from "../../core/ports/machine.ts";
import type { ProjectIdentity } from "../../core/records/project.ts";
import { histories } from "../../hosts/index.ts";
import { identify } from "../environment/local-workspaces.ts";
import { exclusions, isExcluded } from "../pauses.ts";
import { listTranscripts } from "./list-transcripts.ts";
import { readTranscripts } from "./read-transcripts.ts";
import { readVerdicts } from "./verdicts/read-verdicts.ts";

export function localTranscriptFiles(): TranscriptFiles {
  return {
    defaultFolders,
    list: listTranscripts,
    read: readTranscripts,
    isExcluded: isExcludedProject,
    verdicts: readVerdicts,
  };
}

/** Whether the project that a transcript shows is paused. Any one sign of it is enough: a remote, a folder or its hash. */
async function isExcludedProject(shown: ProjectIdentity): Promise<boolean> {
  const aliases = exclusions().flatMap((project) => project.aliases);
  if (aliases.length === 0) return false;
  const names = histories().flatMap(({ projectName }) => (projectName ? aliases.map(projectName) : []));
  if (isExcluded(shown) || names.some((name) => name === shown.name)) return true;
  return shown.path !== undefined && isExcluded(await identify(shown.path));
}

async function defaultFolders(): Promise<string[]> {
  const user = { home: homedir(), env: process.env };
  return histories()
    .flatMap((history) => history.folders(user))
    .filter((folder) => existsSync(folder));
}
