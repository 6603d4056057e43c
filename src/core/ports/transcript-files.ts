export type TranscriptFiles = object;
