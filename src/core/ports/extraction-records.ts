export type ExtractionRecords = object;
