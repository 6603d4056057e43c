export type SearchRecords = object;
