export type FactRecords = object;
