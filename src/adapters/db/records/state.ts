import type { StateRecords } from "../../../core/ports/store.ts";
import { SqlRecords, stamp } from "../sql-scope.ts";

export class SqlStateRecords extends SqlRecords implements StateRecords {
  async get<T>(name: string): Promise<T | undefined> {
    const row = await this.scope.db
      .selectFrom("state")
      .select("value")
      .where("tenant", "=", this.scope.tenant)
      .where("name", "=", name)
      .executeTakeFirst();
    return row && (JSON.parse(row.value) as T);
  }

  async set(name: string, value: unknown): Promise<void> {
    const row = { ...stamp(this.scope), name, value: JSON.stringify(value) };
    await this.scope.db
      .insertInto("state")
      .values(row)
      .onConflict((conflict) => conflict.columns(["tenant", "name"]).doUpdateSet(row))
      .execute();
  }
}
