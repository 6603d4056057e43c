import { SqlRecords } from "./sql-records.ts";

export type FactTables = Record<never, never>;

export class SqlFactRecords extends SqlRecords {}
