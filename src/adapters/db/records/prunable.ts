import { sql } from "kysely";
import type { PrunableOutput, PruneRecords } from "../../../core/ports/memory-records.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import { ownedBy, SqlRecords } from "../sql-scope.ts";
import { query } from "../statements.ts";
import { storedText } from "./memories.ts";
import { toStep } from "./runs.ts";
import { SqlSearchRecords } from "./search.ts";

/** Lessons, precedents and anchors derive from what they cite. A case is no citation: it keeps what it needs itself. */
const IS_UNCITED = sql<boolean>`not exists (select 1 from derivations where derivations.tenant = memories.tenant
    and source_id = memories.id and derived_id not like 'case%')
  and not exists (select 1 from precedents where precedents.tenant = memories.tenant
    and precedents.run_id = run_events.run_id and precedents.memory_id = memories.id)`;

export class SqlPruneRecords extends SqlRecords implements PruneRecords {
  async uncited(
    filter: OwnerFilter,
    before: string,
    page: { after: number; limit: number },
  ): Promise<PrunableOutput[]> {
    const rows = await this.scope.db
      .selectFrom("memories")
      .innerJoin("run_events", "run_events.memory_id", "memories.id")
      .selectAll("run_events")
      .select(["memories.sequence", "memories.text", "memories.observation_date"])
      .where(ownedBy(this.scope, "memories", filter))
      .where("memories.sequence", ">", page.after)
      .where("memories.observation_date", "<", before)
      .where("memories.state", "=", "visible")
      .where("memories.metadata", "not like", '%"pruned":true%')
      .where("run_events.tool", "is not", null)
      .where(IS_UNCITED)
      .orderBy("memories.sequence")
      .limit(page.limit)
      .execute();
    return rows.map((row) => ({
      sequence: Number(row.sequence),
      call: row.text.slice(0, Number(row.output_from)),
      step: toStep(row, row),
    }));
  }

  async dropOutputs(outputs: readonly PrunableOutput[]): Promise<void> {
    await new SqlSearchRecords(this.scope).erase(outputs.map(({ sequence }) => sequence));
    for (const { sequence, call } of outputs) {
      await query(
        this.scope,
        `update memories set text = ?, metadata = '{"pruned":true,' || substr(metadata, 2) where sequence = ? and tenant = ?`,
        [storedText(this.scope, { kind: "episode", role: "tool", text: call }), sequence, this.scope.tenant],
      );
    }
  }
}
