import { isDeepStrictEqual } from "node:util";
import { type Selectable, type SelectQueryBuilder, sql } from "kysely";
import type {
  MemoryFilter,
  MemoryRecords,
  NewMemory,
  StoredMemory,
} from "../../../core/ports/memory-records.ts";
import type { Captured, TotalRecords } from "../../../core/ports/store.ts";
import type { Memory, MemoryState } from "../../../core/records/memory.ts";
import { isInSight, type OwnerFilter } from "../../../core/records/owner.ts";
import { noteChanges } from "../search/head.ts";
import { batches, ownedBy, SqlRecords, type SqlScope } from "../sql-scope.ts";
import { packText } from "../sqlite/packed-text.ts";
import { among, query, withRows } from "../statements.ts";
import type { MemoryRow, Stamped, Tables } from "../tables.ts";
import { atomically, lock } from "../transactions.ts";
import { SqlSearchRecords } from "./search.ts";

type ReadRow = Omit<Selectable<MemoryRow>, keyof Stamped> & { project: string | null };

const PLAIN_COLUMNS = [
  "id",
  "kind",
  "text",
  "state",
  "origin",
  "role",
  "speaker",
  "source",
  "observation_date",
  "recorded_at",
  "project_id",
  "user_id",
  "agent_id",
  "session_id",
] as const;
const COLUMNS = [...PLAIN_COLUMNS, "metadata", "observation_date_assumed"] as const;
const PROJECT_NAME = "(select name from projects where projects.id = memories.project_id) as project";
const INSERT = `insert into memories (${COLUMNS.join(", ")}, tenant, actor)`;
const SELECT = `select sequence, ${COLUMNS.join(", ")}, ${PROJECT_NAME} from memories`;

export class SqlMemoryRecords extends SqlRecords implements MemoryRecords {
  async insert(memories: readonly NewMemory[]): Promise<StoredMemory[]> {
    const { tenant, actor } = this.scope;
    const rows = memories.map((memory) => [
      ...PLAIN_COLUMNS.map((column) => (column === "text" ? storedText(this.scope, memory) : memory[column])),
      JSON.stringify(memory.metadata),
      Number(memory.observation_date_assumed),
      tenant,
      actor,
    ]);
    // Readers catch up by sequence number, so those must be committed in order.
    await lock(this.scope, "memories");
    const written = await withRows<Pick<ReadRow, "sequence" | "project">>(
      this.scope,
      rows,
      (values) => `${INSERT} ${values} returning sequence, ${PROJECT_NAME}`,
    );
    return written
      .sort((a, b) => a.sequence - b.sequence)
      .map(({ sequence, project }, index) => ({
        sequence: Number(sequence),
        project,
        outdated: false,
        ...(memories[index] as NewMemory),
      }));
  }

  get(ids: readonly string[]): Promise<StoredMemory[]> {
    return this.having("id", ids);
  }

  at(sequences: readonly number[]): Promise<StoredMemory[]> {
    return this.having("sequence", sequences);
  }

  async list(filter: MemoryFilter): Promise<StoredMemory[]> {
    let listing = this.visible(filter)
      .leftJoin("projects", "projects.id", "memories.project_id")
      .select(["sequence" as const, ...COLUMNS].map((column) => `memories.${column}` as const))
      .select("projects.name as project")
      .orderBy("sequence", filter.newest_first ? "desc" : "asc");
    if (filter.limit !== undefined) listing = listing.limit(filter.limit);
    return (await listing.execute()).map(toMemory);
  }

  async withMetadata(filter: MemoryFilter, values: Memory["metadata"]): Promise<number[]> {
    // The two databases compare JSON differently, so they only narrow the rows by their text.
    const position = sql.raw(this.scope.dialect === "sqlite" ? "instr" : "strpos");
    let listing = this.visible(filter).select(["sequence", "metadata"]).orderBy("sequence", "desc");
    for (const [key, value] of Object.entries(values)) {
      const member = `${JSON.stringify(key)}:${typeof value === "object" ? "" : JSON.stringify(value)}`;
      listing = listing.where(sql<boolean>`${position}(metadata, ${member}) > 0`);
    }
    return (await listing.execute())
      .filter(({ metadata }) => {
        const stored = JSON.parse(metadata);
        return Object.entries(values).every(([key, value]) => isDeepStrictEqual(stored[key], value));
      })
      .map(({ sequence }) => Number(sequence));
  }

  withLetters(filter: MemoryFilter, runs: readonly string[]): Promise<{ sequence: number; text: string }[]> {
    const isLike = sql.raw(
      this.scope.dialect === "sqlite"
        ? "iif(typeof(text) = 'blob', unpacked(text), text) like"
        : "text ilike",
    );
    return this.visible(filter)
      .select(["sequence", "text"])
      .where(sql<boolean>`${isLike} ${`%${runs.join("%")}%`}`)
      .orderBy("sequence", "desc")
      .$if(filter.limit !== undefined, (listing) => listing.limit(filter.limit as number))
      .execute();
  }

  private visible(filter: MemoryFilter): SelectQueryBuilder<Tables, "memories", object> {
    let listing = this.scope.db
      .selectFrom("memories")
      .where(ownedBy(this.scope, "memories", filter))
      .where("state", "=", "visible");
    if (filter.kinds) listing = listing.where("kind", "in", filter.kinds);
    if (filter.origin) listing = listing.where("origin", "=", filter.origin);
    if (filter.except_origin) listing = listing.where("origin", "!=", filter.except_origin);
    if (filter.after !== undefined) listing = listing.where("sequence", ">", filter.after);
    if (filter.before !== undefined) listing = listing.where("sequence", "<", filter.before);
    return listing;
  }

  async setState(ids: readonly string[], state: MemoryState): Promise<void> {
    if (ids.length === 0) return;
    await atomically(this.scope, async (scope) => {
      const [wanted, list] = among(scope, "id", ids);
      const changed = await query<{ sequence: unknown }>(
        scope,
        `update memories set state = ? where ${wanted} and tenant = ? returning sequence`,
        [state, list, scope.tenant],
      );
      await noteChanges(
        scope,
        changed.map(({ sequence }) => Number(sequence)),
      );
    });
  }

  erase(ids: readonly string[]): Promise<number> {
    return atomically(this.scope, async (scope) => {
      const [wanted, list] = among(scope, "id", ids);
      const rows = await query<Pick<ReadRow, "sequence" | "user_id">>(
        scope,
        `select sequence, user_id from memories where ${wanted} and tenant = ?`,
        [list, scope.tenant],
      );
      const sequences = rows
        .filter((row) => isInSight(scope.viewer, row))
        .map(({ sequence }) => Number(sequence));
      if (sequences.length > 0) await new SqlSearchRecords(scope).erase(sequences);
      for (const batch of batches(sequences))
        await scope.db.deleteFrom("memories").where("sequence", "in", batch).execute();
      return sequences.length;
    });
  }

  private async having(
    column: "id" | "sequence",
    keys: readonly (string | number)[],
  ): Promise<StoredMemory[]> {
    if (keys.length === 0) return [];
    const [wanted, list] = among(this.scope, column, keys);
    const rows = await query<ReadRow>(this.scope, `${SELECT} where ${wanted} and tenant = ?`, [
      list,
      this.scope.tenant,
    ]);
    const seen = rows.filter((row) => isInSight(this.scope.viewer, row));
    const found = new Map(seen.map(toMemory).map((memory) => [memory[column], memory]));
    return keys.flatMap((key) => found.get(key) ?? []);
  }
}

/** What tools and agents wrote is most of a store, and is seldom read. */
export function storedText(
  { dialect }: SqlScope,
  { kind, role, text }: { kind?: unknown; role?: unknown; text?: unknown },
): unknown {
  const isBulk = kind === "episode" && (role === "tool" || role === "assistant");
  return dialect === "sqlite" && isBulk && typeof text === "string" ? packText(text) : text;
}

/** Field by field, because spreading the driver's rows is several times slower. */
function toMemory(row: ReadRow): StoredMemory {
  const { id, kind, text, state, origin, role, speaker, source, observation_date, recorded_at } = row;
  const { project, project_id, user_id, agent_id, session_id } = row;
  return {
    sequence: Number(row.sequence),
    id,
    kind,
    text,
    state,
    origin,
    role,
    speaker,
    source,
    metadata: JSON.parse(row.metadata),
    observation_date,
    observation_date_assumed: row.observation_date_assumed === 1,
    recorded_at,
    outdated: false,
    project,
    project_id,
    user_id,
    agent_id,
    session_id,
  };
}

export class SqlTotalRecords extends SqlRecords implements TotalRecords {
  async bytes(): Promise<number | null> {
    return this.scope.dialect === "sqlite" ? sizeOf(this.scope) : null;
  }

  async captured(filter: OwnerFilter): Promise<Captured> {
    const row = await this.scope.db
      .selectFrom("memories")
      .select(({ fn }) => [
        fn.countAll().as("memories"),
        fn.count("session_id").distinct().as("sessions"),
        fn.countAll().filterWhere("role", "=", "tool").as("tool_calls"),
        fn.max("recorded_at").as("last_recorded_at"),
      ])
      .where(ownedBy(this.scope, "memories", filter))
      .where("state", "=", "visible")
      .executeTakeFirstOrThrow();
    return {
      ...row,
      memories: Number(row.memories),
      sessions: Number(row.sessions),
      tool_calls: Number(row.tool_calls),
    };
  }
}

/** Of a SQLite file. */
export async function sizeOf(scope: SqlScope): Promise<number> {
  const statement = "select page_count * page_size as bytes from pragma_page_count, pragma_page_size";
  const [size] = await query<{ bytes: number }>(scope, statement);
  return size?.bytes ?? 0;
}
