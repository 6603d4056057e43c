import { SqlRecords } from "./sql-records.ts";

export type SummaryTables = Record<never, never>;

export class SqlSummaryRecords extends SqlRecords {}
