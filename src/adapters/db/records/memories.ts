import type { Generated, Selectable } from "kysely";
import type {
  MemoryFilter,
  MemoryRecords,
  NewMemory,
  StoredMemory,
} from "../../../core/ports/memory-records.ts";
import type { MemoryState } from "../../../core/records/memory.ts";
import { ownedBy } from "../owned-by.ts";
import { batches, type Stamped, stamp } from "../sql-scope.ts";
import { SqlRecords } from "./sql-records.ts";

interface MemoryRow extends Stamped, Omit<NewMemory, "metadata" | "observation_date_assumed"> {
  sequence: Generated<number>;
  metadata: string;
  observation_date_assumed: number;
}

export interface MemoryTables {
  memories: MemoryRow;
}

export class SqlMemoryRecords extends SqlRecords implements MemoryRecords {
  async insert(memories: readonly NewMemory[]): Promise<StoredMemory[]> {
    for (const batch of batches(memories)) {
      const rows = batch.map((memory) => ({
        ...stamp(this.scope),
        ...memory,
        metadata: JSON.stringify(memory.metadata),
        observation_date_assumed: Number(memory.observation_date_assumed),
      }));
      await this.scope.db.insertInto("memories").values(rows).execute();
    }
    return this.get(memories.map((memory) => memory.id));
  }

  async get(ids: readonly string[]): Promise<StoredMemory[]> {
    const found = new Map<string, StoredMemory>();
    for (const batch of batches(ids)) {
      const rows = await this.select({}).where("memories.id", "in", batch).execute();
      for (const row of rows) found.set(row.id, toMemory(row));
    }
    return ids.flatMap((id) => found.get(id) ?? []);
  }

  async list(filter: MemoryFilter): Promise<StoredMemory[]> {
    let query = this.select(filter).where("state", "=", "visible").orderBy("sequence");
    if (filter.kinds) query = query.where("kind", "in", filter.kinds);
    if (filter.after !== undefined) query = query.where("sequence", ">", filter.after);
    if (filter.limit !== undefined) query = query.limit(filter.limit);
    return (await query.execute()).map(toMemory);
  }

  async setState(ids: readonly string[], state: MemoryState): Promise<void> {
    for (const batch of batches(ids)) {
      await this.scope.db
        .updateTable("memories")
        .set({ state })
        .where("tenant", "=", this.scope.tenant)
        .where("id", "in", batch)
        .execute();
    }
  }

  private select(filter: MemoryFilter) {
    return this.scope.db
      .selectFrom("memories")
      .leftJoin("projects", "projects.id", "memories.project_id")
      .selectAll("memories")
      .select("projects.name as project")
      .where(ownedBy(this.scope, "memories", filter));
  }
}

function toMemory({
  tenant,
  actor,
  ...row
}: Selectable<MemoryRow> & { project: string | null }): StoredMemory {
  return {
    ...row,
    metadata: JSON.parse(row.metadata),
    observation_date_assumed: row.observation_date_assumed === 1,
    outdated: false,
  };
}
