import type { Delivery, LessonMark, Occasion } from "../records/delivery.ts";
import type { Exposure, Outcome, Problem } from "../records/exposure.ts";
import type { EvaluationCase, LessonStatus } from "../records/lesson.ts";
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
  /** Files all its versions under another key. */
  rekey(id: string, key: string): Promise<void>;
  /** The newest version unless one is named. */
  get(id: string, version?: number): Promise<StoredLesson | undefined>;
  /** Newest first. */
  versions(id: string): Promise<StoredLesson[]>;
  /** The newest version of the lesson with this key. Each user has keys of their own: the default is the viewer's. */
  byKey(project_id: string | null, key: string, user_id?: string | null): Promise<StoredLesson | undefined>;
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

export interface ExposureFilter {
  lesson_id?: string | undefined;
  release_id?: string | undefined;
  session_id?: string | undefined;
  project_id?: string | null | undefined;
  arm?: Exposure["arm"] | undefined;
  followed?: boolean | undefined;
  outcome?: Outcome | undefined;
  anonymous?: boolean | undefined;
  /** Whether it has an outcome. */
  reported?: boolean | undefined;
  /** Only the newest so many. */
  limit?: number | undefined;
}

export interface ProblemFilter {
  receipt?: string | undefined;
  session_id?: string | undefined;
  project_id?: string | undefined;
  /** Only the newest so many. */
  limit?: number | undefined;
}

/** Who asked for lessons, who saw which, and how it went. Lists are oldest first. */
export interface ExposureRecords {
  /** Adds it, or replaces the one of the same release and session. */
  save(exposure: Exposure): Promise<void>;
  /** Files an anonymous exposure under a session that has none of that release. */
  adopt(exposure: Exposure, session_id: string): Promise<void>;
  list(filter: ExposureFilter): Promise<Exposure[]>;
  count(filter: ExposureFilter): Promise<number>;
  /** The highest `position` among the release's outcomes, or 0. */
  lastPosition(release_id: string): Promise<number>;

  addProblem(problem: Problem): Promise<void>;
  settleProblem(receipt: string, result: Pick<Problem, "outcome" | "followed" | "steps">): Promise<void>;
  problems(filter: ProblemFilter): Promise<Problem[]>;
}

export interface Dataset {
  /** The digest of `cases`. */
  hash: string;
  cases: EvaluationCase[];
}

/** Frozen cases and a model judge's answers. Each is kept under its lesson's id, and never changes. */
export interface DatasetRecords {
  add(lesson_id: string, dataset: Dataset): Promise<void>;
  get(hash: string): Promise<Dataset | undefined>;
  /** `question` is a digest of the judge, the lesson's content and the case. The first answer stays. */
  addAnswer(lesson_id: string, question: string, fires: boolean): Promise<void>;
  answer(question: string): Promise<boolean | undefined>;
}

export interface DeliveryFilter {
  receipt?: string | undefined;
  session_id?: string | undefined;
  project_id?: string | undefined;
  /** Only the newest so many. */
  limit?: number | undefined;
}

/** What was put before agents unasked, and the maintainers' choices that bear on it. */
export interface DeliveryRecords {
  add(delivery: Delivery): Promise<void>;
  /** Oldest first. */
  list(filter: DeliveryFilter): Promise<Delivery[]>;
  count(project_id: string | null, occasion: Occasion): Promise<number>;

  marks(): Promise<LessonMark[]>;
  /** Marking twice is the same as once. */
  mark(mark: LessonMark): Promise<void>;
  /** Takes the mark off every version of the lesson. */
  unmark(lesson_id: string, mark: LessonMark["mark"]): Promise<void>;
}
