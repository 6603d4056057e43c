export type ExposureRecords = object;
