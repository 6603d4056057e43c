import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { TranscriptFiles } from "../../core/ports/machine.ts";
import type { ProjectIdentity } from "../../core/records/project.ts";
import { identify } from "../environment/identify.ts";
import { exclusions, isExcluded } from "../pauses.ts";
import { folderHash, nameForHash } from "./formats/gemini-project.ts";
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
  if (isExcluded(shown) || aliases.some((alias) => nameForHash(folderHash(alias)) === shown.name))
    return true;
  return shown.path !== undefined && isExcluded(await identify(shown.path));
}

/** Where Claude Code, Codex CLI and Gemini CLI keep their history, as far as those folders exist. */
async function defaultFolders(): Promise<string[]> {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, GEMINI_CLI_HOME, XDG_CONFIG_HOME } = process.env;
  const home = homedir();
  const claude = CLAUDE_CONFIG_DIR
    ? [CLAUDE_CONFIG_DIR]
    : [join(home, ".claude"), join(XDG_CONFIG_HOME || join(home, ".config"), "claude")];
  const codex = CODEX_HOME || join(home, ".codex");
  return [
    ...claude.map((folder) => join(folder, "projects")),
    join(codex, "sessions"),
    join(codex, "archived_sessions"),
    // Unlike the other two, Gemini's variable stands in for the home folder.
    join(GEMINI_CLI_HOME || home, ".gemini", "tmp"),
  ].filter((folder) => existsSync(folder));
}
