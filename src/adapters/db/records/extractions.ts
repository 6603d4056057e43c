import type {
  Extraction,
  ExtractionChange,
  ExtractionRecords,
  KeyedWrite,
  Spend,
} from "../../../core/ports/fact-records.ts";
import type { Extractor } from "../../../core/records/fact.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import { batches, ownedBy, SqlRecords, stamp } from "../sql-scope.ts";
import type { RowPerMemory } from "../tables.ts";

export class SqlExtractionRecords extends SqlRecords implements ExtractionRecords {
  async keyedWrite(keyDigest: string): Promise<KeyedWrite | undefined> {
    const rows = await this.scope.db
      .selectFrom("write_keys")
      .select(["key_digest", "content_digest", "memory_id"])
      .where("tenant", "=", this.scope.tenant)
      .where("key_digest", "=", keyDigest)
      .orderBy("position")
      .execute();
    return joined(rows);
  }

  async addKeyedWrite(write: KeyedWrite): Promise<void> {
    for (const batch of batches(this.rowPerMemory(write))) {
      await this.scope.db.insertInto("write_keys").values(batch).execute();
    }
  }

  async add(extraction: Extraction): Promise<void> {
    for (const batch of batches(this.rowPerMemory(extraction))) {
      await this.scope.db.insertInto("extractions").values(batch).execute();
    }
  }

  async get(id: string): Promise<Extraction | undefined> {
    const rows = await this.scope.db
      .selectFrom("extractions")
      .select(["id", "memory_id", "status", "attempts", "reason", "extractor", "claimed_until"])
      .where("tenant", "=", this.scope.tenant)
      .where("id", "=", id)
      .orderBy("position")
      .execute();
    return joined(rows);
  }

  async update(id: string, change: ExtractionChange): Promise<void> {
    await this.scope.db
      .updateTable("extractions")
      .set(change)
      .where("tenant", "=", this.scope.tenant)
      .where("id", "=", id)
      .execute();
  }

  async unfinished(
    filter: OwnerFilter,
    page: { after?: string | undefined; limit: number },
  ): Promise<string[]> {
    const rows = await this.ofVisibleMemories(filter)
      .select("extractions.id")
      .distinct()
      .where("status", "in", ["pending", "failed"])
      .where("extractions.id", ">", page.after ?? "")
      .orderBy("extractions.id")
      .limit(page.limit)
      .execute();
    return rows.map((row) => row.id);
  }

  async tally(filter: OwnerFilter & { extractor?: string }): ReturnType<ExtractionRecords["tally"]> {
    let query = this.ofVisibleMemories(filter)
      .select(({ fn }) => ["status", "reason", fn.count("extractions.id").distinct().as("count")])
      .groupBy(["status", "reason"]);
    if (filter.extractor !== undefined) query = query.where("extractor", "=", filter.extractor);
    return (await query.execute()).map((row) => ({ ...row, count: Number(row.count) }));
  }

  async requeue(extractor: string, reason: string): Promise<number> {
    const rows = await this.scope.db
      .updateTable("extractions")
      .set({ status: "pending", attempts: 0, extractor: null, reason })
      .where("tenant", "=", this.scope.tenant)
      .where("extractor", "=", extractor)
      .returning("id")
      .execute();
    return new Set(rows.map((row) => row.id)).size;
  }

  async tagFacts(extractor: string, memoryIds: readonly string[]): Promise<void> {
    for (const batch of batches(memoryIds)) {
      await this.scope.db
        .insertInto("extracted_facts")
        .values(batch.map((memory_id) => ({ ...stamp(this.scope), memory_id, extractor })))
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
  }

  async dropClaims(extractor: string): Promise<string[]> {
    const standing = this.extractedBy(extractor)
      .innerJoin("memories", "memories.id", "memory_id")
      .where("state", "!=", "retracted")
      .select("memory_id");
    await this.scope.db
      .deleteFrom("facts")
      .where("tenant", "=", this.scope.tenant)
      .where("memory_id", "in", standing)
      .execute();
    const rows = await standing.execute();
    return rows.map((row) => row.memory_id);
  }

  async countFacts(extractor: string): ReturnType<ExtractionRecords["countFacts"]> {
    const rows = await this.extractedBy(extractor)
      .innerJoin("memories", "memories.id", "memory_id")
      .select(({ fn }) => ["state", fn.countAll().as("count")])
      .groupBy("state")
      .execute();
    const counts = { visible: 0, quarantined: 0, retracted: 0 };
    for (const { state, count } of rows)
      counts[state === "superseded" ? "retracted" : state] += Number(count);
    return counts;
  }

  async learnersFacts(): ReturnType<ExtractionRecords["learnersFacts"]> {
    const { db, tenant } = this.scope;
    const rows = await db
      .selectFrom("extracted_facts")
      .innerJoin("memories", "memories.id", "memory_id")
      .where("extracted_facts.tenant", "=", tenant)
      .where("state", "=", "visible")
      .where(
        "extractor",
        "not in",
        db.selectFrom("extractors").select("version").where("tenant", "=", tenant),
      )
      .select(({ fn }) => ["extractor as version", "memories.project_id", fn.countAll().as("count")])
      .groupBy(["extractor", "memories.project_id"])
      .orderBy("extractor")
      .execute();
    return rows.map((row) => ({ ...row, count: Number(row.count) }));
  }

  async extractors(): Promise<Extractor[]> {
    const rows = await this.scope.db
      .selectFrom("extractors")
      .select(["version", "model", "status", "evaluation", "canary_share", "replaces", "created_at"])
      .where("tenant", "=", this.scope.tenant)
      .orderBy("created_at")
      .execute();
    return rows.map((row) => ({ ...row, evaluation: row.evaluation && JSON.parse(row.evaluation) }));
  }

  async saveExtractor(extractor: Extractor): Promise<void> {
    const evaluation = extractor.evaluation && JSON.stringify(extractor.evaluation);
    const row = { ...stamp(this.scope), ...extractor, evaluation };
    await this.scope.db
      .insertInto("extractors")
      .values(row)
      .onConflict((conflict) => conflict.columns(["tenant", "version"]).doUpdateSet(row))
      .execute();
  }

  async spend(day: string): Promise<Spend> {
    const row = await this.scope.db
      .selectFrom("model_spend")
      .select(["tokens", "calls"])
      .where("tenant", "=", this.scope.tenant)
      .where("spent_on", "=", day)
      .executeTakeFirst();
    return { tokens: Number(row?.tokens ?? 0), calls: Number(row?.calls ?? 0) };
  }

  async addSpend(day: string, { tokens, calls }: Spend): Promise<void> {
    await this.scope.db
      .insertInto("model_spend")
      .values({ ...stamp(this.scope), spent_on: day, tokens, calls })
      .onConflict((conflict) =>
        conflict.columns(["tenant", "spent_on"]).doUpdateSet((value) => ({
          tokens: value("model_spend.tokens", "+", tokens),
          calls: value("model_spend.calls", "+", calls),
        })),
      )
      .execute();
  }

  private rowPerMemory<Whole extends { memory_ids: string[] }>(whole: Whole): RowPerMemory<Whole>[] {
    const { memory_ids, ...shared } = whole;
    return memory_ids.map((memory_id, position) => ({
      ...stamp(this.scope),
      ...shared,
      position,
      memory_id,
    }));
  }

  private ofVisibleMemories(filter: OwnerFilter) {
    return this.scope.db
      .selectFrom("extractions")
      .innerJoin("memories", "memories.id", "memory_id")
      .where("extractions.tenant", "=", this.scope.tenant)
      .where(ownedBy(this.scope, "memories", filter))
      .where("state", "=", "visible");
  }

  private extractedBy(extractor: string) {
    return this.scope.db
      .selectFrom("extracted_facts")
      .where("extracted_facts.tenant", "=", this.scope.tenant)
      .where("extractor", "=", extractor);
  }
}

function joined<Row extends { memory_id: string }>(
  rows: Row[],
): (Omit<Row, "memory_id"> & { memory_ids: string[] }) | undefined {
  if (!rows[0]) return undefined;
  const { memory_id, ...shared } = rows[0];
  return { ...shared, memory_ids: rows.map((row) => row.memory_id) };
}
