import { SqlRecords } from "./sql-records.ts";

export type ExposureTables = Record<never, never>;

export class SqlExposureRecords extends SqlRecords {}
