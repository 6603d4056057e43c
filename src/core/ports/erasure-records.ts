export type ErasureRecords = object;
