import type { TranscriptFiles } from "../../core/ports/transcript-files.ts";

export function localTranscriptFiles(): TranscriptFiles {
  return {};
}
