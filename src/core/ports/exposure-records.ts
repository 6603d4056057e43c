import type { Exposure, Problem } from "../records/exposure.ts";

export interface ExposureFilter {
  lesson_id?: string | undefined;
  release_id?: string | undefined;
  session_id?: string | undefined;
  project_id?: string | undefined;
  arm?: Exposure["arm"] | undefined;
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
