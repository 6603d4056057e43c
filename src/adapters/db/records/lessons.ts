import { SqlRecords } from "./sql-records.ts";

export type LessonTables = Record<never, never>;

export class SqlLessonRecords extends SqlRecords {}
