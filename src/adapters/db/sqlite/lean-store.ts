import type BetterSqlite3 from "better-sqlite3";
import type { Policy } from "../../../core/actor.ts";
import type { LessonMark } from "../../../core/records/delivery.ts";
import type { History } from "../../../core/records/excerpt.ts";
import type { CodeChange } from "../../../core/records/memory.ts";
import { type PrecedentCue, precedentSwitch, type StoredPrecedent } from "../../../core/records/precedent.ts";
import type { KnownFacts, Project } from "../../../core/records/project.ts";
import { type LiveLesson, RELEASE_RULES } from "../../../core/records/stored-lesson.ts";
import { FORMAT_VERSION } from "../migrations/index.ts";
import { type FoundRow, lookUps, precedentsIn } from "../precedent-queries.ts";
import { isNotTurnedDown, readHistory } from "../read-history.ts";
import { IS_WITNESSED } from "../records/witnessed.ts";
import { openFile } from "./open-file.ts";
import { explainSqliteError } from "./sqlite-errors.ts";

const READ_PATIENCE_MS = 250;
const WRITE_PATIENCE_MS = 4000;

/**
 * Opens an existing store for reading. Undefined for a file in any format but today's, or whose lessons today's rules
 * have yet to check. Both are the full path's job.
 */
export function openLean(path: string, tenant: string): LeanStore | undefined {
  return withFile(path, (file) => {
    file.exec(`pragma query_only = on; pragma busy_timeout = ${READ_PATIENCE_MS}`);
    const store = new LeanStore(file, tenant);
    if (file.pragma("user_version", { simple: true }) === FORMAT_VERSION && store.isChecked()) return store;
    file.close();
    return undefined;
  });
}

/** Throws if the store can't take a write just now. The full path would wait a minute to find that out. */
export function probeWriting(path: string): void {
  withFile(path, (file) => {
    file.exec(`pragma busy_timeout = ${WRITE_PATIENCE_MS}; begin immediate; rollback`);
    file.close();
  });
}

function withFile<T>(path: string, use: (file: BetterSqlite3.Database) => T): T {
  const file = openFile(path);
  try {
    return use(file);
  } catch (error) {
    file.close();
    throw explainSqliteError(error, path);
  }
}

/** A lesson past its time is not yet marked expired, since only a writer can do that. */
const RELEASED = `from lessons where tenant = @tenant and status in ('canary', 'active') and user_id is null
  and (project_id = @project or project_id is null) and (expires_at is null or expires_at > @now)`;

const LIVE = `id, version, status, project_id, release_id, canary_share, content,
  case when flagged = 1 then standing ->> 'flags' else '[]' end as flags`;
const IN_PROJECT =
  "memories.state = 'visible' and memories.user_id is null and (memories.project_id = @project or memories.project_id is null)";

/** The few reads that a hook needs, in plain SQL, since a query builder takes longer to load than a hook may run. */
export class LeanStore {
  private readonly file: BetterSqlite3.Database;
  private readonly tenant: string;
  /** A failure runs the same long statements for each of its diagnostics. */
  private readonly prepared = new Map<string, BetterSqlite3.Statement>();

  constructor(file: BetterSqlite3.Database, tenant: string) {
    this.file = file;
    this.tenant = tenant;
  }

  isChecked(): boolean {
    return this.state(RELEASE_RULES.name) === RELEASE_RULES.version;
  }

  policy(): Policy | undefined {
    return this.state("policy");
  }

  /** The projects that have any of `aliases`, the last to claim one first. */
  projects(aliases: readonly string[]): (Project & { facts: KnownFacts })[] {
    const rows = this.all<{ id: string; name: string; facts: string; aliases: string }>(
      `select id, name, facts, (select json_group_array(alias) from project_aliases where project_id = id) as aliases
       from project_aliases join projects on id = project_id
       where project_aliases.tenant = @tenant and alias in (select value from json_each(@aliases))
       group by id order by max(claim) desc, id`,
      { aliases: JSON.stringify(aliases) },
    );
    return rows.map((row) => ({
      ...row,
      facts: JSON.parse(row.facts),
      aliases: JSON.parse(row.aliases).sort(),
    }));
  }

  /** The end of each released version's content hash. */
  releasedHashes(project: string | null, now: string): string[] {
    const [row] = this.all<{ hashes: string | null }>(
      `select group_concat(substr(content_hash, -16)) as hashes ${RELEASED}`,
      { project, now },
    );
    return row?.hashes?.split(",") ?? [];
  }

  /** Given `hashes`, only the lessons that have a version among them. */
  released(
    project: string | null,
    now: string,
    hashes?: readonly string[],
  ): (LiveLesson & { hash: string })[] {
    const among = `and id in (select id ${RELEASED} and substr(content_hash, -16) in (select value from json_each(@hashes)))`;
    const rows = this.all<{ content: string; flags: string }>(
      `select ${LIVE}, substr(content_hash, -16) as hash ${RELEASED} ${hashes ? among : ""}
       order by id, version`,
      { project, now, hashes: JSON.stringify(hashes ?? []) },
    );
    return rows.map(({ content, flags, ...row }) =>
      Object.assign(JSON.parse(content), row, { flags: JSON.parse(flags) }),
    );
  }

  marks(): LessonMark[] {
    return this.all("select lesson_id, mark, version from lesson_marks where tenant = @tenant");
  }

  deviations(session: string): Map<string, number> {
    const rows = this.all<{ lesson_id: string; total: number }>(
      "select lesson_id, sum(deviations) as total from exposures where tenant = @tenant and session_id = @session group by lesson_id",
      { session },
    );
    return new Map(rows.map(({ lesson_id, total }) => [lesson_id, total]));
  }

  openItems(project: string | null, limit: number): { id: string; text: string; observation_date: string }[] {
    return this.all(
      `select memories.id, memories.text, memories.observation_date from open_items
       cross join memories on memories.id = memory_id cross join memories source on source.id = source_id
       where open_items.tenant = @tenant and closed_by is null and certain = 1 and ${IS_WITNESSED}
         and ${isNotTurnedDown("open_items", "source_id")} and source.state = 'visible' and ${IN_PROJECT}
       order by memories.sequence desc limit @limit`,
      { project, limit },
    );
  }

  changes(project: string | null, handles: readonly string[]): CodeChange[] {
    const rows = this.all<{ details: string }>(
      `select id, origin, observation_date, details from code_changes cross join memories on id = memory_id
       where memory_id in (select memory_id from code_change_handles
         where tenant = @tenant and handle in (select value from json_each(@handles))) and ${IN_PROJECT}
       order by observation_date desc, sequence desc`,
      { project, handles: JSON.stringify(handles) },
    );
    return rows.map(({ details, ...memory }) => ({ ...JSON.parse(details), ...memory, source: "recorded" }));
  }

  /** Undefined until a maintainer has chosen. */
  offersPrecedents(project: string): boolean | undefined {
    return this.state(precedentSwitch(project));
  }

  precedents(project: string, cues: readonly PrecedentCue[]): StoredPrecedent[] {
    const statements = lookUps({ tenant: this.tenant, viewer: null }, project, cues);
    return precedentsIn(statements.flatMap(([sql, parameters]) => this.all<FoundRow>(sql, parameters)));
  }

  /** A project that is not stored yet has none, and is not to be given what belongs to no project. */
  history(project: string | null): History {
    const select = async <Row>(sql: string, parameters: unknown[]): Promise<Row[]> =>
      project === null ? [] : this.all(sql, parameters);
    return readHistory(select, this.tenant, { project_id: project, user_id: null });
  }

  close(): void {
    this.file.close();
  }

  private state<Value>(name: string): Value | undefined {
    const [row] = this.all<{ value: string }>(
      "select value from state where tenant = @tenant and name = @name",
      { name },
    );
    return row && JSON.parse(row.value);
  }

  private all<Row>(sql: string, parameters: Record<string, unknown> | unknown[] = {}): Row[] {
    try {
      const statement = this.prepared.get(sql) ?? this.file.prepare(sql);
      this.prepared.set(sql, statement);
      return statement.all(
        Array.isArray(parameters) ? parameters : { tenant: this.tenant, ...parameters },
      ) as Row[];
    } catch (error) {
      throw explainSqliteError(error, this.file.name);
    }
  }
}
