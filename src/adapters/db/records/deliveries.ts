import type { DeliveryFilter, DeliveryRecords } from "../../../core/ports/lesson-records.ts";
import type { Delivery, LessonMark, Occasion } from "../../../core/records/delivery.ts";
import { inSight, SqlRecords, stamp } from "../sql-scope.ts";

export class SqlDeliveryRecords extends SqlRecords implements DeliveryRecords {
  async add({ items, offers, ...plain }: Delivery): Promise<void> {
    await this.scope.db
      .insertInto("deliveries")
      .values({
        ...stamp(this.scope),
        ...plain,
        user_id: this.scope.viewer ?? null,
        items: JSON.stringify(items),
        offers: JSON.stringify(offers),
      })
      .execute();
  }

  async list(filter: DeliveryFilter): Promise<Delivery[]> {
    let query = this.scope.db
      .selectFrom("deliveries")
      .select(["receipt", "session_id", "project_id", "occasion", "at", "items", "omitted", "offers"])
      .where("tenant", "=", this.scope.tenant)
      .where(inSight(this.scope, "deliveries"))
      .orderBy("sequence", "desc");
    for (const column of ["receipt", "session_id", "project_id"] as const) {
      const value = filter[column];
      if (value !== undefined) query = query.where(column, "=", value);
    }
    if (filter.limit !== undefined) query = query.limit(filter.limit);
    const rows = (await query.execute()).reverse();
    return rows.map((row) => ({ ...row, items: JSON.parse(row.items), offers: JSON.parse(row.offers) }));
  }

  async count(project_id: string | null, occasion: Occasion): Promise<number> {
    const { total } = await this.scope.db
      .selectFrom("deliveries")
      .select(({ fn }) => fn.countAll().as("total"))
      .where("tenant", "=", this.scope.tenant)
      .where(inSight(this.scope, "deliveries"))
      .where("project_id", project_id === null ? "is" : "=", project_id)
      .where("occasion", "=", occasion)
      .executeTakeFirstOrThrow();
    return Number(total);
  }

  marks(): Promise<LessonMark[]> {
    return this.scope.db
      .selectFrom("lesson_marks")
      .select(["lesson_id", "mark", "version"])
      .where("tenant", "=", this.scope.tenant)
      .execute();
  }

  async mark(mark: LessonMark): Promise<void> {
    await this.scope.db
      .insertInto("lesson_marks")
      .values({ ...stamp(this.scope), version: 0, ...mark })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async unmark(lesson_id: string, mark: LessonMark["mark"]): Promise<void> {
    await this.scope.db
      .deleteFrom("lesson_marks")
      .where("tenant", "=", this.scope.tenant)
      .where("lesson_id", "=", lesson_id)
      .where("mark", "=", mark)
      .execute();
  }
}
