import { SqlRecords } from "./sql-records.ts";

export type DatasetTables = Record<never, never>;

export class SqlDatasetRecords extends SqlRecords {}
