import { SqlRecords } from "./sql-records.ts";

export type ErasureTables = Record<never, never>;

export class SqlErasureRecords extends SqlRecords {}
