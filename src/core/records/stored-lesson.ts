import type { Check, EvaluationReport, Lesson, LessonStatus } from "./lesson.ts";
import type { LessonContent, Source } from "./lesson-content.ts";
import { isInSight, type Viewer } from "./owner.ts";

/** How a released lesson has fared where it was followed. */
export interface Health {
  successes: number;
  deviations: number;
  /** Rises with each deviation and falls with each success, never below 0. */
  strain: number;
  /** The last uses, oldest first; true is a success. */
  recent: boolean[];
}

export interface ArmCount {
  wins: number;
  uses: number;
}

/** A team canary's sequential test. `good` and `bad` are the evidence that the lesson helps and that it harms. */
export interface Trial {
  exposed: ArmCount;
  held_out: ArmCount;
  good: number;
  bad: number;
}

/** The success rates, with the lesson and without, at which a team canary proved it. */
export interface Proof {
  exposed: number;
  held_out: number;
}

/** All that the decision rules remember of one release. */
export interface Tally {
  health: Health;
  trial: Trial;
  verified_successes: number;
  proof?: Proof;
  /** The runs of the agent loop that a pause has held back. */
  skips?: number;
}

/** One version of a lesson as the store keeps it. */
export interface StoredLesson
  extends Omit<Lesson, "evidence" | "sources" | "next_step" | "age_days" | "uses" | "success_rate"> {
  sources: Source[];
  /** Names what it is about within its project, so that proposing it again finds it. */
  key: string;
  /** New at each release. It salts the canary's assignment, and exposures count only towards their own. */
  release_id: string | null;
  /** The share of sessions that its canary reaches under `team`, fixed at release. */
  canary_share: number;
  tally: Tally;
  /** The versions whose place it took, and the status that each returns to on rollback. */
  displaced: { version: number; status: LessonStatus }[];
  /** How often in a row it lapsed and proved true again. Each doubles its lifetime. */
  renewals: number;
  /** It was made from the outcomes of the version before it, by narrowing its conditions. */
  narrows: boolean;
  /** How often it was proposed again, word for word, while it waited. */
  repeats: number;
  /** The replay of its recorded cases, and the last evaluation on a maintainer's own dataset or judge. */
  evaluations: { recorded: EvaluationReport; requested?: EvaluationReport };
  /** The repository that a patch was last tried in. */
  repository?: string;
}

/** As much of a candidate or released version as choosing lessons needs. */
export interface LiveLesson
  extends LessonContent,
    Pick<
      StoredLesson,
      "id" | "version" | "status" | "project_id" | "release_id" | "canary_share" | "flags"
    > {}

/**
 * The mark in a store's state that says which rules its unreviewed lessons were held against. Raise `version` when
 * the rules get stricter, and every store is checked again.
 */
export const RELEASE_RULES = { name: "release_rules", version: 1 } as const;

export function isReleased({ status }: { status: LessonStatus }): boolean {
  return status === "canary" || status === "active";
}

/** A lesson's evidence, without what is another user's. */
export function sourcesSeenBy(viewer: Viewer, { sources }: StoredLesson): Lesson["sources"] {
  return sources.flatMap(({ user_id = null, ...source }) => (isInSight(viewer, { user_id }) ? source : []));
}

/** Whose records a lesson is judged on, whoever asks: its user's, or everyone's if users' records went into it. */
export function sightOf({ user_id, sources }: StoredLesson): Viewer {
  return user_id ?? (sources.some((source) => source.user_id !== undefined) ? undefined : null);
}

/** An evaluation of a lesson, without findings that may quote another user's calls. */
export function evaluationSeenBy<Report extends Check>(
  viewer: Viewer,
  lesson: StoredLesson,
  report: Report,
): Report {
  if (viewer === undefined || sightOf(lesson) !== undefined) return report;
  const message = "It may be about another user's records, so only a maintainer is shown it.";
  return { ...report, findings: report.findings.map(({ code }) => ({ code, message })) };
}
