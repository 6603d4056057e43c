import { type RawBuilder, sql } from "kysely";
import type { FactRecords, FoundFact, Moment, NewFact, Shelf } from "../../../core/ports/fact-records.ts";
import type { Claim, Fact, FactLink, Holds } from "../../../core/records/fact.ts";
import { isInSight, type OwnerFilter } from "../../../core/records/owner.ts";
import { compareText } from "../../../core/wording.ts";
import { batches, inBatches, ownedBy, SqlRecords, stamp } from "../sql-scope.ts";
import { withRows } from "../statements.ts";

type Flag = "negated" | "observation_date_assumed" | "contested";
type FoundRow = Omit<FoundFact, Flag> & Record<Flag, number>;

const rival = (side: "<" | ">"): string =>
  `exists (select 1 from facts r where r.tenant = f.tenant and r.shelf = f.shelf and r.topic = f.topic and r.answer ${side} f.answer)`;

// Written out because recall runs it on every call. A cross join fixes the order in SQLite, which
// would otherwise start from the memories of a store that has no statistics.
const SELECT_VISIBLE = sql.raw(`
  select f.memory_id, f.source_id, f.entity, f.predicate, f.value, f.qualifier, f.negated, f.timing, f.holds,
    f.topic, f.value_key, f.scope_key, f.group_key, f.project_id, f.user_id, f.agent_id, f.session_id, m.text,
    case when m.origin = 'person' then m.origin else s.origin end as stated_by,
    coalesce(s.source, s.speaker) as witness, s.observation_date,
    s.observation_date_assumed, s.sequence, case when ${rival("<")} or ${rival(">")} then 1 else 0 end as contested
  from facts f cross join memories m cross join memories s
  where m.id = f.memory_id and s.id = f.source_id and m.state = 'visible' and s.state = 'visible'`);

const PLAIN_COLUMNS = [
  "memory_id",
  "source_id",
  "entity",
  "predicate",
  "value",
  "qualifier",
  "timing",
  "holds",
  "topic",
  "value_key",
  "scope_key",
  "project_id",
  "user_id",
  "agent_id",
  "session_id",
] as const;
const INSERT = `insert into facts (${PLAIN_COLUMNS.join(", ")}, negated, shelf, answer, tenant, actor)`;

export class SqlFactRecords extends SqlRecords implements FactRecords {
  async insert(facts: readonly NewFact[]): Promise<void> {
    const { tenant, actor } = this.scope;
    const rows = facts.map((fact) => [
      ...PLAIN_COLUMNS.map((column) => fact[column]),
      Number(fact.negated),
      shelfOf(fact),
      `${fact.negated || fact.timing === "ended" ? "-" : "+"}${fact.value_key}`,
      tenant,
      actor,
    ]);
    await withRows(this.scope, rows, (values) => `${INSERT} ${values}`);
  }

  async drawnFrom(sourceIds: readonly string[]): Promise<(Claim & { source_id: string })[]> {
    const rows = await inBatches(sourceIds, (ids) =>
      this.scope.db
        .selectFrom("facts")
        .selectAll()
        .where("tenant", "=", this.scope.tenant)
        .where("source_id", "in", ids)
        .execute(),
    );
    return rows.map((row) => ({ ...row, negated: row.negated === 1 }));
  }

  of(memoryIds: readonly string[]): Promise<FoundFact[]> {
    const { tenant } = this.scope;
    return inBatches(memoryIds, async (batch) => {
      const ids = sql.join(batch);
      // For a plain `union`, or an order, SQLite would walk all of the tenant's facts.
      const found = await this.run(sql`
        ${SELECT_VISIBLE} and f.tenant = ${tenant} and f.source_id in (${ids}) union all
        ${SELECT_VISIBLE} and f.tenant = ${tenant} and f.memory_id in (${ids}) and f.source_id not in (${ids})`);
      return found.sort((a, b) => compareText(a.memory_id, b.memory_id));
    });
  }

  onTopics(
    shelf: Shelf,
    topics: readonly string[],
    { as_of, known_at, limit }: Moment & { limit?: number } = {},
  ): Promise<Fact[]> {
    return inBatches(topics, (batch) =>
      this.run(sql`
        ${SELECT_VISIBLE} and f.tenant = ${this.scope.tenant}
        and f.shelf = ${shelfOf(shelf)} and f.topic in (${sql.join(batch)})
        ${as_of === undefined ? sql`` : sql`and s.observation_date <= ${as_of}`}
        ${known_at === undefined ? sql`` : sql`and s.recorded_at <= ${known_at}`}
        ${limit === undefined ? sql`` : sql`order by s.observation_date desc, s.sequence desc limit ${limit}`}`),
    );
  }

  list(filter: OwnerFilter): Promise<Fact[]> {
    return this.run(sql`${SELECT_VISIBLE} and ${ownedBy(this.scope, "f", filter)}`);
  }

  recurring(project_id: string | null, sessions: number): Promise<FoundFact[]> {
    const inProject = (table: string): RawBuilder<unknown> =>
      sql`${sql.raw(table)}.tenant = ${this.scope.tenant} and ${sql.raw(table)}.project_id ${
        project_id === null ? sql`is null` : sql`= ${project_id}`
      }`;
    return this.run(sql`
      ${SELECT_VISIBLE} and coalesce(s.role, 'user') <> 'assistant' and ${inProject("f")} and f.topic in (
        select g.topic from facts g where ${inProject("g")}
        group by g.topic having count(distinct g.session_id) >= ${sessions})`);
  }

  setGroup(memoryIds: readonly string[], group_key: string): Promise<void> {
    return this.update(memoryIds, { group_key });
  }

  setHolds(memoryIds: readonly string[], holds: Holds): Promise<void> {
    return this.update(memoryIds, { holds });
  }

  private async update(memoryIds: readonly string[], change: { group_key: string } | { holds: Holds }) {
    for (const ids of batches(memoryIds)) {
      await this.scope.db
        .updateTable("facts")
        .set(change)
        .where("tenant", "=", this.scope.tenant)
        .where("memory_id", "in", ids)
        .execute();
    }
  }

  async link(links: readonly FactLink[]): Promise<void> {
    for (const link of links) {
      const row = { ...stamp(this.scope), ...link };
      await this.scope.db
        .insertInto("fact_links")
        .values(row)
        .onConflict((conflict) => conflict.columns(["tenant", "older_id", "newer_id"]).doUpdateSet(row))
        .execute();
    }
  }

  async linksOf(memoryIds: readonly string[]): Promise<FactLink[]> {
    const links = this.scope.db
      .selectFrom("fact_links")
      .select(["older_id", "newer_id", "kind", "stands", "decided_at"])
      .where("tenant", "=", this.scope.tenant);
    return inBatches(memoryIds, (ids) =>
      links
        .where("older_id", "in", ids)
        .union(links.where("newer_id", "in", ids))
        .execute(),
    );
  }

  private async run(query: RawBuilder<unknown>): Promise<FoundFact[]> {
    const { rows } = await query.execute(this.scope.db);
    return (rows as FoundRow[])
      .filter((row) => isInSight(this.scope.viewer, row))
      .map((row) => ({
        ...row,
        sequence: Number(row.sequence),
        negated: row.negated === 1,
        observation_date_assumed: row.observation_date_assumed === 1,
        contested: row.contested === 1,
      }));
  }
}

function shelfOf({ project_id, user_id }: Shelf): string {
  return `${project_id ?? ""}/${user_id ?? ""}`;
}
