import { type RawBuilder, type SqlBool, sql } from "kysely";
import type { SessionActivity, SessionFilter } from "../../../core/ports/summary-records.ts";
import { ownedBy } from "../owned-by.ts";
import { batches, type SqlScope } from "../sql-scope.ts";

const KEY = ["memories.project_id", "memories.user_id", "memories.session_id"] as const;

/** Sessions, the last written to first. Only the episodes of those on the page are counted. */
export async function listSessions(scope: SqlScope, filter: SessionFilter): Promise<SessionActivity[]> {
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
