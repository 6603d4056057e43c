export type CaseRecords = object;
