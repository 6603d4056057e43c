import { SqlRecords } from "./sql-records.ts";

export type SearchTables = Record<never, never>;

export class SqlSearchRecords extends SqlRecords {}
