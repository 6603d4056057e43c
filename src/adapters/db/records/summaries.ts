import { type RawBuilder, type SqlBool, sql } from "kysely";
import type { StoredMemory } from "../../../core/ports/memory-records.ts";
import type {
  Closing,
  NewOpenItem,
  OpenItemFilter,
  RunEntry,
  SessionActivity,
  SessionFilter,
  SessionKey,
  StoredOpenItem,
  StoredSummary,
  SummaryRecords,
} from "../../../core/ports/run-records.ts";
import type { SummaryContent } from "../../../core/records/summary.ts";
import { isNotTurnedDown } from "../read-history.ts";
import { batches, ownedBy, SqlRecords, type SqlScope, stamp } from "../sql-scope.ts";
import { STEP_COLUMNS, toStep } from "./runs.ts";
import { SqlSearchRecords } from "./search.ts";
import { IS_WITNESSED } from "./witnessed.ts";

const OWNER = ["memories.project_id", "memories.user_id", "memories.session_id"] as const;

/** A trajectory has a thread of its own too, and is nobody's subagent. */
const BESIDE_MAIN_RUN = sql<SqlBool>`(runs.thread <> '' and runs.source <> 'trajectory')`;

export class SqlSummaryRecords extends SqlRecords implements SummaryRecords {
  sessions(filter: SessionFilter): Promise<SessionActivity[]> {
    return listSessions(this.scope, filter);
  }

  async runEntries(episodes: readonly StoredMemory[]): Promise<RunEntry[]> {
    const entries: RunEntry[] = [];
    const byId = new Map(episodes.map((episode) => [episode.id, episode]));
    for (const batch of batches([...byId.keys()])) {
      const rows = await this.scope.db
        .selectFrom("run_events")
        .innerJoin("runs", "runs.id", "run_events.run_id")
        .select([...STEP_COLUMNS, "runs.outcome", "runs.task_memory_id"])
        .select(["runs.top_folder", "runs.start_folder", BESIDE_MAIN_RUN.as("by_subagent")])
        .where("run_events.tenant", "=", this.scope.tenant)
        .where("run_events.memory_id", "in", batch)
        .execute();
      for (const row of rows) {
        const { memory_id, outcome, task_memory_id, tool, top_folder, start_folder } = row;
        entries.push({
          memory_id,
          outcome,
          top_folder,
          start_folder,
          by_subagent: Boolean(row.by_subagent),
          is_task: task_memory_id === memory_id,
          ...(tool !== null && { step: toStep(row, byId.get(memory_id) as StoredMemory) }),
        });
      }
    }
    return entries;
  }

  async visible(memory_ids: readonly string[]): Promise<Set<string>> {
    const found = new Set<string>();
    for (const batch of batches([...new Set(memory_ids)])) {
      const rows = await this.scope.db
        .selectFrom("memories")
        .select("id")
        .where("tenant", "=", this.scope.tenant)
        .where("id", "in", batch)
        .where("state", "=", "visible")
        .execute();
      for (const { id } of rows) found.add(id);
    }
    return found;
  }

  async get(session: SessionKey, version?: number): Promise<StoredSummary | undefined> {
    const row = await this.scope.db
      .selectFrom("memories")
      .innerJoin("summaries", "summaries.memory_id", "memories.id")
      .leftJoin("search_entries", "search_entries.sequence", "memories.sequence")
      .select(["memory_id", "version", "content", "state", "recorded_at", "search_entries.sequence as entry"])
      .where(this.isOf(session))
      .$if(version !== undefined, (query) => query.where("version", "=", version ?? 0))
      .orderBy("version", "desc")
      .limit(1)
      .executeTakeFirst();
    if (!row) return undefined;
    const { content, entry, ...rest } = row;
    return { ...JSON.parse(content), ...rest, indexed: entry !== null };
  }

  versions(session: SessionKey): Promise<{ version: number; recorded_at: string }[]> {
    return this.scope.db
      .selectFrom("memories")
      .innerJoin("summaries", "summaries.memory_id", "memories.id")
      .select(["version", "recorded_at"])
      .where(this.isOf(session))
      .orderBy("version")
      .execute();
  }

  async insert(memory_id: string, version: number, content: SummaryContent): Promise<void> {
    await this.scope.db
      .insertInto("summaries")
      .values({ ...stamp(this.scope), memory_id, version, content: JSON.stringify(content) })
      .execute();
  }

  async unindex(memory_id: string): Promise<void> {
    const row = await this.scope.db
      .selectFrom("memories")
      .select("sequence")
      .where("tenant", "=", this.scope.tenant)
      .where("id", "=", memory_id)
      .executeTakeFirst();
    if (row) await new SqlSearchRecords(this.scope).remove([row.sequence]);
  }

  async openItems({
    status,
    ids,
    unfounded,
    certain,
    before,
    limit,
    ...owner
  }: OpenItemFilter): Promise<StoredOpenItem[]> {
    let listing = this.scope.db
      .selectFrom("open_items")
      .innerJoin("memories", "memories.id", "open_items.memory_id")
      .innerJoin("memories as source", "source.id", "open_items.source_id")
      .leftJoin("projects", "projects.id", "memories.project_id")
      .select([...OWNER, "memories.agent_id", "memories.id", "memories.text", "memories.origin"])
      .select(["memories.sequence", "memories.observation_date", "memories.observation_date_assumed"])
      .select(["projects.name as project", "details", "checked_through", "certain"])
      .select(["closed_at", "closed_by", "evidence_id", "reason"])
      .where("open_items.tenant", "=", this.scope.tenant)
      .where(ownedBy(this.scope, "memories", owner))
      .where("memories.state", "=", "visible")
      .where("source.state", "=", "visible")
      .orderBy("memories.sequence", "desc");
    if (status) listing = listing.where("closed_by", status === "open" ? "is" : "is not", null);
    if (before !== undefined) listing = listing.where("memories.sequence", "<", before);
    if (limit !== undefined) listing = listing.limit(limit);
    if (certain)
      listing = listing
        .where("certain", "=", 1)
        .where(sql.raw<SqlBool>(IS_WITNESSED))
        .where(sql.raw<SqlBool>(isNotTurnedDown("open_items", "source_id")));
    if (unfounded) {
      listing = listing
        .where("closed_by", "=", "evidence")
        .where(
          sql<boolean>`not exists (select 1 from memories proof where proof.id = evidence_id and proof.state = 'visible')`,
        );
    }
    const listings = ids
      ? [...batches(ids)].map((batch) => listing.where("memories.id", "in", batch))
      : [listing];
    const rows = [];
    for (const one of listings) rows.push(...(await one.execute()));
    return rows.map(({ details, ...row }) => ({
      ...JSON.parse(details),
      ...row,
      status: row.closed_by === null ? "open" : "closed",
      certain: Number(row.certain) === 1,
      sequence: Number(row.sequence),
      checked_through: Number(row.checked_through),
      observation_date_assumed: row.observation_date_assumed === 1,
    }));
  }

  async insertOpenItems(items: readonly NewOpenItem[]): Promise<void> {
    for (const batch of batches(items)) {
      const rows = batch.map(({ id, checked_through, certain, anchors, need, subject, handle }) => ({
        ...stamp(this.scope),
        memory_id: id,
        source_id: anchors[0]?.memory_id ?? id,
        checked_through,
        certain: Number(certain),
        details: JSON.stringify({ anchors, need, subject, handle }),
      }));
      await this.scope.db.insertInto("open_items").values(rows).execute();
    }
  }

  setClosing(id: string, closing: Closing): Promise<void> {
    return this.update([id], closing);
  }

  setInDoubt(ids: readonly string[]): Promise<void> {
    return this.update(ids, { certain: 0 });
  }

  setChecked(ids: readonly string[], checked_through: number): Promise<void> {
    return this.update(ids, { checked_through });
  }

  private async update(
    ids: readonly string[],
    changes: Closing | { checked_through: number } | { certain: 0 },
  ): Promise<void> {
    for (const batch of batches(ids)) {
      await this.scope.db
        .updateTable("open_items")
        .set(changes)
        .where("tenant", "=", this.scope.tenant)
        .where("memory_id", "in", batch)
        .execute();
    }
  }

  private isOf({ session_id, project_id, user_id }: SessionKey): RawBuilder<SqlBool> {
    return sql<SqlBool>`${ownedBy(this.scope, "memories", { session_id })}
      and coalesce(memories.project_id, '') = ${project_id ?? ""} and coalesce(memories.user_id, '') = ${user_id ?? ""}`;
  }
}

const KEY = ["memories.project_id", "memories.user_id", "memories.session_id"] as const;

/** Sessions, the last written to first. Only the episodes of those on the page are counted. */
async function listSessions(scope: SqlScope, filter: SessionFilter): Promise<SessionActivity[]> {
  const ends = await lastEpisodes(scope, filter);
  const found = new Map<number, SessionActivity>();
  for (const ids of batches([...new Set(ends.map(({ session_id }) => session_id))])) {
    const rows = await scope.db
      .selectFrom("memories")
      .leftJoin("projects", "projects.id", "memories.project_id")
      .select(({ fn }) => [
        ...KEY,
        "projects.name as project",
        fn.countAll().as("memories"),
        fn.min("observation_date").as("started_at"),
        fn.max("observation_date").as("ended_at"),
        fn.min("memories.sequence").as("first_sequence"),
        fn.max("memories.sequence").as("last_sequence"),
      ])
      .where("session_id", "in", ids)
      .where(isEpisode(scope, "memories", filter))
      .groupBy([...KEY, "projects.name"])
      .execute();
    for (const row of rows) {
      found.set(Number(row.last_sequence), {
        ...row,
        session_id: row.session_id ?? "",
        memories: Number(row.memories),
        first_sequence: Number(row.first_sequence),
        last_sequence: Number(row.last_sequence),
      });
    }
  }
  return ends.flatMap(({ sequence }) => found.get(Number(sequence)) ?? []);
}

/** Walks back from the newest episode, and keeps those that no later one of their session follows. */
function lastEpisodes(
  scope: SqlScope,
  { before, limit, ...owner }: SessionFilter,
): Promise<{ sequence: number; session_id: string | null }[]> {
  const later = sql`
    select 1 from memories later
    where later.session_id = memories.session_id and later.sequence > memories.sequence
      and coalesce(later.project_id, '') = coalesce(memories.project_id, '')
      and coalesce(later.user_id, '') = coalesce(memories.user_id, '')
      and ${isEpisode(scope, "later", owner)}`;
  let listing = scope.db
    .selectFrom("memories")
    .select(["sequence", "session_id"])
    .where(ownedBy(scope, "memories", owner))
    .where(isEpisode(scope, "memories", owner))
    .where("session_id", "is not", null)
    .where(sql<SqlBool>`not exists (${later})`)
    .orderBy("sequence", "desc");
  if (before !== undefined) listing = listing.where("sequence", "<", before);
  if (limit !== undefined) listing = listing.limit(limit);
  return listing.execute();
}

/** It names no column of another index, which leaves the planner only the one by session. */
function isEpisode(scope: SqlScope, table: string, { agent_id }: SessionFilter): RawBuilder<SqlBool> {
  const row = sql.raw(table);
  const byAgent = agent_id === undefined ? sql`` : sql`and coalesce(${row}.agent_id, '') = ${agent_id}`;
  return sql<SqlBool>`${row}.tenant = ${scope.tenant} and ${row}.kind = 'episode' and ${row}.state = 'visible' ${byAgent}`;
}
