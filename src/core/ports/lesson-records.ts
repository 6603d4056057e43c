import type { LessonStatus } from "../records/lesson.ts";
import type { LessonKind } from "../records/lesson-content.ts";
import type { LiveLesson, StoredLesson } from "../records/stored-lesson.ts";

export interface LessonFilter {
  /** That project's lessons and the shared ones. `null` is the shared ones alone; omitted is every project. */
  project_id?: string | null | undefined;
  /**
   * Every version in one of these statuses. Without it each lesson comes once, as its newest version that
   * wasn't rejected (or its newest, if all were).
   */
  status?: LessonStatus | readonly LessonStatus[] | undefined;
  kind?: LessonKind | undefined;
  /** Only versions that have been judged on at least one recorded source case. */
  evidenced?: boolean | undefined;
  /** Only versions that carry a flag. */
  flagged?: boolean | undefined;
  /** Only versions whose `expires_at` is no later. */
  due_by?: string | undefined;
  /** Only versions whose id or stored content holds each of these, which are lower-case ASCII letters and digits. */
  containing?: readonly string[] | undefined;
  limit?: number | undefined;
  offset?: number | undefined;
}

/** Versions of lessons. Only the evolution layer writes them. */
export interface LessonRecords {
  insert(lesson: StoredLesson): Promise<void>;
  /** Writes where the version stands. Its content and authorship can't change. */
  update(lesson: StoredLesson): Promise<void>;
  /** The newest version unless one is named. */
  get(id: string, version?: number): Promise<StoredLesson | undefined>;
  /** Newest first. */
  versions(id: string): Promise<StoredLesson[]>;
  /** The newest version of the lesson with this key. */
  byKey(project_id: string | null, key: string): Promise<StoredLesson | undefined>;
  /** Oldest first. */
  list(filter: LessonFilter): Promise<StoredLesson[]>;
  count(filter: LessonFilter): Promise<number>;
  /** The project's and the shared versions in these statuses, without their evidence or history. */
  live(
    project_id: LessonFilter["project_id"],
    statuses: readonly LessonStatus[],
    only?: Pick<LessonFilter, "evidenced">,
  ): Promise<LiveLesson[]>;
}
