import type { Selectable } from "kysely";
import type { TraceRecords } from "../../../core/ports/trace-records.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import type { HeldTrace } from "../../../core/records/span.ts";
import { batches, SqlRecords, stamp } from "../sql-scope.ts";
import type { Tables } from "../tables.ts";

export class SqlTraceRecords extends SqlRecords implements TraceRecords {
  async get(ids: readonly string[]): Promise<HeldTrace[]> {
    const found: HeldTrace[] = [];
    for (const batch of batches(ids))
      found.push(...(await this.traces().where("id", "in", batch).execute()).map(toTrace));
    return found;
  }

  async save({ spans, ...trace }: HeldTrace): Promise<void> {
    const row = { ...stamp(this.scope), ...trace, spans: JSON.stringify(spans) };
    await this.scope.db
      .insertInto("held_traces")
      .values(row)
      .onConflict((conflict) => conflict.columns(["tenant", "id"]).doUpdateSet(row))
      .execute();
  }

  async quiet(stage: HeldTrace["stage"], before: string, limit: number): Promise<HeldTrace[]> {
    const due = this.traces().where("stage", "=", stage).where("at", "<", before);
    return (await due.orderBy("at").limit(limit).execute()).map(toTrace);
  }

  async drop(filter: OwnerFilter & { before?: string }): Promise<void> {
    let deletion = this.scope.db.deleteFrom("held_traces").where("tenant", "=", this.scope.tenant);
    for (const column of ["project_id", "user_id", "session_id"] as const) {
      const value = filter[column];
      if (value !== undefined) deletion = deletion.where(column, "=", value);
    }
    if (filter.before !== undefined)
      deletion = deletion.where("stage", "=", "closed").where("at", "<", filter.before);
    await deletion.execute();
  }

  private traces() {
    return this.scope.db.selectFrom("held_traces").selectAll().where("tenant", "=", this.scope.tenant);
  }
}

function toTrace({ tenant, actor, spans, ...trace }: Selectable<Tables["held_traces"]>): HeldTrace {
  return { ...trace, spans: JSON.parse(spans) };
}
