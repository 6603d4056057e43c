import type { Captured, TotalRecords } from "../../../core/ports/store.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import { ownedBy } from "../owned-by.ts";
import { SqlRecords } from "./sql-records.ts";

export class SqlTotalRecords extends SqlRecords implements TotalRecords {
  async captured(filter: OwnerFilter): Promise<Captured> {
    const row = await this.scope.db
      .selectFrom("memories")
      .select(({ fn }) => [
        fn.countAll().as("memories"),
        fn.count("session_id").distinct().as("sessions"),
        fn.countAll().filterWhere("role", "=", "tool").as("tool_calls"),
        fn.max("recorded_at").as("last_recorded_at"),
      ])
      .where(ownedBy(this.scope, "memories", filter))
      .where("state", "=", "visible")
      .executeTakeFirstOrThrow();
    return {
      ...row,
      memories: Number(row.memories),
      sessions: Number(row.sessions),
      tool_calls: Number(row.tool_calls),
    };
  }
}
