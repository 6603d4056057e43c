import { SqlRecords } from "./sql-records.ts";

export type RunTables = Record<never, never>;

export class SqlRunRecords extends SqlRecords {}
