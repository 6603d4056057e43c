import { SqlRecords } from "./sql-records.ts";

export type CaseTables = Record<never, never>;

export class SqlCaseRecords extends SqlRecords {}
