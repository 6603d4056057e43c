import type { TranscriptFiles } from "../../core/ports/transcript-files.ts";
import { defaultFolders } from "./default-folders.ts";
import { listTranscripts } from "./list-transcripts.ts";
import { readTranscripts } from "./read-transcripts.ts";
import { readVerdicts } from "./read-verdicts.ts";

export function localTranscriptFiles(): TranscriptFiles {
  return { defaultFolders, list: listTranscripts, read: readTranscripts, verdicts: readVerdicts };
}
