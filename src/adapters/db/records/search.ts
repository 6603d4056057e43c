import { type SqlBool, sql } from "kysely";
import type { Analysed, Collection, SearchRecords } from "../../../core/ports/memory-records.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import { prepareHnsw } from "../postgres/postgres-vectors.ts";
import { collectionOf, dropCollections } from "../search/collections.ts";
import { beginEpoch, noteChanges } from "../search/head.ts";
import { keywordsOf } from "../search/keyword-index.ts";
import { quantise } from "../search/vector-math.ts";
import { batches, ownedBy, SqlRecords } from "../sql-scope.ts";
import { query } from "../statements.ts";
import { atomically, lock } from "../transactions.ts";

export class SqlSearchRecords extends SqlRecords implements SearchRecords {
  async add(entries: readonly Analysed[]): Promise<void> {
    await this.addNew(entries);
    await noteChanges(
      this.scope,
      entries.map(({ memory }) => memory.sequence),
    );
  }

  async addNew(entries: readonly Analysed[]): Promise<void> {
    if (entries.length > 0) await keywordsOf(this.scope).add(this.scope, entries);
  }

  /** Makes some of the tenant's memories unfindable. They keep their vectors, since they may come back. */
  async remove(sequences: readonly number[]): Promise<void> {
    await keywordsOf(this.scope).remove(this.scope, sequences);
    await this.deleteFrom("search_entries", sequences);
    await noteChanges(this.scope, sequences);
  }

  /** Leaves nothing of these memories in either index or in any process. Call it before deleting them. */
  async erase(sequences: readonly number[]): Promise<void> {
    await this.remove(sequences);
    await this.deleteFrom("memory_vectors", sequences);
    await beginEpoch(this.scope);
    dropCollections(this.scope);
  }

  collection(filter: OwnerFilter): Promise<Collection> {
    return collectionOf(this.scope, filter);
  }

  async addVectors(
    model: string,
    vectors: readonly { sequence: number; vector: ArrayLike<number> }[],
  ): Promise<void> {
    if (vectors[0]) await prepareHnsw(this.scope, vectors[0].vector.length);
    await atomically(this.scope, async (scope) => {
      // Readers catch up by serial number, so those must be committed in order.
      await lock(scope, "vectors");
      for (const { sequence, vector } of vectors) {
        await query(
          scope,
          `insert into memory_vectors (tenant, actor, sequence, model, vector)
           select tenant, ?, sequence, ?, ? from memories where sequence = ? and tenant = ?
           on conflict (sequence, model) do update set serial = excluded.serial, vector = excluded.vector`,
          [scope.actor, model, Buffer.from(quantise(vector).buffer), sequence, scope.tenant],
        );
      }
    });
  }

  async lackingVectors(
    model: string,
    dimensions: number | undefined,
    filter: OwnerFilter,
  ): Promise<number[]> {
    const rows = await this.scope.db
      .selectFrom("memories")
      .select("sequence")
      .where(ownedBy(this.scope, "memories", filter))
      .where("state", "=", "visible")
      .where(
        sql<SqlBool>`not exists (select 1 from memory_vectors where memory_vectors.sequence = memories.sequence
          and model = ${model} and length(vector) = ${dimensions ?? sql`length(vector)`})`,
      )
      .orderBy("sequence")
      .execute();
    return rows.map((row) => Number(row.sequence));
  }

  dropOtherVectors(model: string): Promise<number> {
    return atomically(this.scope, async (scope) => {
      const { numDeletedRows } = await scope.db
        .deleteFrom("memory_vectors")
        .where("tenant", "=", scope.tenant)
        .where("model", "!=", model)
        .executeTakeFirstOrThrow();
      if (numDeletedRows > 0) await beginEpoch(scope);
      return Number(numDeletedRows);
    });
  }

  private async deleteFrom(
    table: "search_entries" | "memory_vectors",
    sequences: readonly number[],
  ): Promise<void> {
    const { db, tenant } = this.scope;
    for (const batch of batches(sequences))
      await db.deleteFrom(table).where("tenant", "=", tenant).where("sequence", "in", batch).execute();
  }
}
