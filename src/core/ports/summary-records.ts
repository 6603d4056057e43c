export type SummaryRecords = object;
