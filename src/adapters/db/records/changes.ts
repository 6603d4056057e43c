import type { ChangeRecords } from "../../../core/ports/run-records.ts";
import type { CodeChange, CodeChangeDetails } from "../../../core/records/memory.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import { batches, ownedBy, SqlRecords, stamp } from "../sql-scope.ts";

export class SqlChangeRecords extends SqlRecords implements ChangeRecords {
  async insert(memory_id: string, details: CodeChangeDetails, handles: readonly string[]): Promise<void> {
    const { db } = this.scope;
    const owned = { ...stamp(this.scope), memory_id };
    await db
      .insertInto("code_changes")
      .values({ ...owned, details: JSON.stringify(details) })
      .execute();
    for (const batch of batches([...new Set(handles)])) {
      await db
        .insertInto("code_change_handles")
        .values(batch.map((handle) => ({ ...owned, handle })))
        .execute();
    }
  }

  async find(handles: readonly string[], filter: OwnerFilter): Promise<CodeChange[]> {
    const found = [];
    for (const batch of batches([...new Set(handles)])) {
      const rows = await this.scope.db
        .selectFrom("code_change_handles as handles")
        .innerJoin("code_changes", "code_changes.memory_id", "handles.memory_id")
        .innerJoin("memories", "memories.id", "handles.memory_id")
        .select([
          "memories.id",
          "memories.sequence",
          "memories.origin",
          "memories.observation_date",
          "details",
        ])
        .where("handles.tenant", "=", this.scope.tenant)
        .where("handles.handle", "in", batch)
        .where("memories.state", "=", "visible")
        .where(ownedBy(this.scope, "memories", filter))
        .execute();
      found.push(...rows);
    }
    return [...new Map(found.map((row) => [row.id, row])).values()]
      .sort((a, b) => b.observation_date.localeCompare(a.observation_date) || b.sequence - a.sequence)
      .map(({ details, sequence, ...memory }) => ({ ...JSON.parse(details), ...memory, source: "recorded" }));
  }
}
