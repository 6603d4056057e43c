import { SqlRecords } from "./sql-records.ts";

export type ExtractionTables = Record<never, never>;

export class SqlExtractionRecords extends SqlRecords {}
