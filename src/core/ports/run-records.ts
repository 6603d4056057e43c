export type RunRecords = object;
