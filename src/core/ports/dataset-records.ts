export type DatasetRecords = object;
