import { type RawBuilder, type Selectable, type SqlBool, sql } from "kysely";
import type { LessonFilter, LessonRecords } from "../../../core/ports/lesson-records.ts";
import { contentOf } from "../../../core/records/lesson-content.ts";
import type { LiveLesson, StoredLesson } from "../../../core/records/stored-lesson.ts";
import { inSight, SqlRecords, stamp } from "../sql-scope.ts";
import type { LessonRow, StandingColumns } from "../tables.ts";

/** SQLite takes no offset without a limit. */
const NO_LIMIT = 2 ** 31 - 1;

const IS_CURRENT = sql<SqlBool>`lessons.version = (
  select coalesce(max(case when other.status <> 'rejected' then other.version end), max(other.version))
  from lessons other where other.tenant = lessons.tenant and other.id = lessons.id)`;

export class SqlLessonRecords extends SqlRecords implements LessonRecords {
  async insert(lesson: StoredLesson): Promise<void> {
    const { id, version, project_id, user_id, kind, origin, proposed_at, content_hash } = lesson;
    await this.scope.db
      .insertInto("lessons")
      .values({
        ...stamp(this.scope),
        ...{ id, version, project_id, user_id, kind, origin, proposed_at, content_hash },
        lesson_key: lesson.key,
        learner_name: lesson.learner?.name ?? null,
        learner_version: lesson.learner?.version ?? null,
        content: JSON.stringify(contentOf(lesson)),
        ...standingColumns(lesson),
      })
      .execute();
  }

  async update(lesson: StoredLesson): Promise<void> {
    await this.scope.db
      .updateTable("lessons")
      .set(standingColumns(lesson))
      .where("tenant", "=", this.scope.tenant)
      .where("id", "=", lesson.id)
      .where("version", "=", lesson.version)
      .execute();
  }

  async rekey(id: string, lesson_key: string): Promise<void> {
    await this.scope.db
      .updateTable("lessons")
      .set({ lesson_key })
      .where("tenant", "=", this.scope.tenant)
      .where("id", "=", id)
      .execute();
  }

  async get(id: string, version?: number): Promise<StoredLesson | undefined> {
    let query = this.select().where("lessons.id", "=", id).orderBy("version", "desc").limit(1);
    if (version !== undefined) query = query.where("version", "=", version);
    return (await query.execute()).map(toLesson)[0];
  }

  async versions(id: string): Promise<StoredLesson[]> {
    return (await this.select().where("lessons.id", "=", id).orderBy("version", "desc").execute()).map(
      toLesson,
    );
  }

  async byKey(
    project_id: string | null,
    key: string,
    user_id = this.scope.viewer ?? null,
  ): Promise<StoredLesson | undefined> {
    const rows = await this.select()
      .where("lesson_key", "=", key)
      .where("project_id", project_id === null ? "is" : "=", project_id)
      .where("user_id", user_id === null ? "is" : "=", user_id)
      .orderBy("lessons.sequence", "desc")
      .limit(1)
      .execute();
    return rows.map(toLesson)[0];
  }

  async list(filter: LessonFilter): Promise<StoredLesson[]> {
    const rows = await this.select()
      .where(fitting(filter))
      .orderBy("lessons.sequence")
      .limit(filter.limit ?? NO_LIMIT)
      .offset(filter.offset ?? 0)
      .execute();
    return rows.map(toLesson);
  }

  async count(filter: LessonFilter): Promise<number> {
    const { total } = await this.matching(filter)
      .select(({ fn }) => fn.countAll().as("total"))
      .executeTakeFirstOrThrow();
    return Number(total);
  }

  async live(...[project_id, status, only]: Parameters<LessonRecords["live"]>): Promise<LiveLesson[]> {
    const rows = await this.matching({ ...only, project_id, status })
      .select(["id", "version", "status", "project_id", "release_id", "canary_share", "content"])
      .select(sql<string | null>`case when flagged = 1 then standing end`.as("standing"))
      .orderBy("id")
      .orderBy("version")
      .execute();
    return rows.map(({ content, standing, ...row }) =>
      Object.assign(JSON.parse(content), row, { flags: standing ? JSON.parse(standing).flags : [] }),
    );
  }

  private matching(filter: LessonFilter) {
    return this.scope.db
      .selectFrom("lessons")
      .where("tenant", "=", this.scope.tenant)
      .where(inSight(this.scope, "lessons"))
      .where(fitting(filter));
  }

  private select() {
    return this.scope.db
      .selectFrom("lessons")
      .leftJoin("projects", "projects.id", "lessons.project_id")
      .selectAll("lessons")
      .select("projects.name as project")
      .where("lessons.tenant", "=", this.scope.tenant)
      .where(inSight(this.scope, "lessons"));
  }
}

function fitting({
  project_id,
  status,
  kind,
  evidenced,
  flagged,
  due_by,
  containing = [],
}: LessonFilter): RawBuilder<SqlBool> {
  const terms = [status === undefined ? IS_CURRENT : sql`lessons.status in (${sql.join([status].flat())})`];
  if (project_id !== undefined)
    terms.push(sql`(lessons.project_id = ${project_id} or lessons.project_id is null)`);
  if (kind !== undefined) terms.push(sql`lessons.kind = ${kind}`);
  if (evidenced) terms.push(sql`lessons.evidenced = 1`);
  if (flagged) terms.push(sql`lessons.flagged = 1`);
  if (due_by !== undefined) terms.push(sql`lessons.expires_at <= ${due_by}`);
  for (const word of containing) terms.push(sql`lower(lessons.id || lessons.content) like ${`%${word}%`}`);
  return sql<SqlBool>`${sql.join(terms, sql` and `)}`;
}

function standingColumns(lesson: StoredLesson): StandingColumns {
  const { status, release_id, canary_share, expires_at } = lesson;
  const { based_on, narrows, proposed_by, released_at, verified_at, proven, flags, branch } = lesson;
  const { checks, evaluations, tally, displaced, renewals, repeats, repository } = lesson;
  return {
    ...{ status, release_id, canary_share, expires_at },
    evidenced: Number(evaluations.recorded.total > 0),
    flagged: Number(flags.length > 0),
    standing: JSON.stringify({
      ...{ based_on, narrows, proposed_by, released_at, verified_at, proven, flags, branch },
      ...{ checks, evaluations, tally, displaced, renewals, repeats, repository },
    }),
    sources: JSON.stringify(lesson.sources),
  };
}

function toLesson(row: Selectable<LessonRow> & { project: string | null }): StoredLesson {
  const { tenant, actor, sequence, evidenced, flagged, lesson_key, content, standing, sources, ...rest } =
    row;
  const { learner_name: name, learner_version: version, ...plain } = rest;
  return Object.assign(plain, JSON.parse(content), JSON.parse(standing), {
    key: lesson_key,
    learner: name === null ? null : { name, version },
    sources: JSON.parse(sources),
  });
}
