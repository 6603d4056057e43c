import { SqlRecords } from "./sql-records.ts";

export type DeliveryTables = Record<never, never>;

export class SqlDeliveryRecords extends SqlRecords {}
