import type { TranscriptFiles } from "../../core/ports/transcript-files.ts";
import { defaultFolders } from "./default-folders.ts";
import { isExcludedProject } from "./is-excluded-project.ts";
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
