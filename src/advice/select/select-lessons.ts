import { type ClauseResult, checkPreconditions, typicality } from "../../conditions/index.ts";
import { canonicalJson } from "../../core/digest.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { LiveLesson } from "../../core/records/stored-lesson.ts";
import { type Audience, type Reached, reach } from "./reach.ts";

// Choosing takes two steps, since only the lessons that match say which facts are worth looking up.
// Both are pure and import nothing heavy.

export const DEFAULT_LIMIT = 3;
export const DEVIATIONS_TO_WITHHOLD = 2;

/** An unusual environment takes up to this share off a lesson's rank. */
const TYPICALITY_WEIGHT = 0.2;

export interface Match extends Reached {
  score: number;
}

export interface Matches {
  released: Match[];
  /** One candidate for each lesson, best first. */
  pending: LiveLesson[];
}

export interface Situation {
  environment: Environment;
  /** Answers to conditions written in prose. */
  confirm?: Record<string, boolean> | undefined;
  /** How often each lesson, by id, has deviated in this session. */
  deviations: ReadonlyMap<string, number>;
  limit: number;
}

export interface Obstacle {
  part: ClauseResult["part"];
  condition: string;
  actual: Environment[string];
  reason: "unmet" | "excluded" | "unknown" | "withheld";
}

export interface Applicable extends Match {
  /** How this place differs from the lesson's typical one. */
  differences: string[];
}

export interface Selection {
  /** Best first. Those whose arm isn't `shown` would have been offered, and are kept from this session. */
  applicable: Applicable[];
  blocked: { lesson: LiveLesson; obstacles: Obstacle[] }[];
}

/** The lessons that are about the matter at hand, wherever they apply. `score` is 0 for an unrelated one. */
export function matchLessons(
  lessons: readonly LiveLesson[],
  audience: Audience,
  score: (lesson: LiveLesson) => number,
): Matches {
  const scores = new Map(lessons.map((lesson) => [lesson, lesson.kind === "patch" ? 0 : score(lesson)]));
  const scoreOf = (lesson: LiveLesson): number => scores.get(lesson) ?? 0;
  const related = lessons.filter((lesson) => scoreOf(lesson) > 0);
  const ids = new Set(related.map((lesson) => lesson.id));
  const released = reach(
    lessons.filter((lesson) => ids.has(lesson.id)),
    audience,
  )
    .map((reached) => ({ ...reached, score: scoreOf(reached.lesson) }))
    .filter((match) => match.score > 0);
  const candidates = related
    .filter((lesson) => lesson.status === "candidate" && !isForOneTask(lesson))
    .sort((a, b) => scoreOf(b) - scoreOf(a) || a.version - b.version);
  return { released, pending: [...new Map(candidates.map((lesson) => [lesson.id, lesson])).values()] };
}

/** Which of the matching lessons apply here, and what stands in the way of the others. */
export function selectLessons(matches: readonly Match[], situation: Situation): Selection {
  const applying: Applicable[] = [];
  const blocked: Selection["blocked"] = [];
  for (const match of matches.toSorted(bestFirst)) {
    const obstacles = obstaclesTo(match.lesson, situation);
    if (obstacles.length === 0) applying.push(weighed(match, situation.environment));
    else if (match.arm === "shown" && !isForOneTask(match.lesson))
      blocked.push({ lesson: match.lesson, obstacles });
  }
  return { applicable: untilShown(withoutTwins(applying).sort(bestFirst), situation.limit), blocked };
}

/** A strategy of the agent loop is tied to its task by a digest. No other caller can meet that, or should read of it. */
function isForOneTask({ strategy, preconditions }: LiveLesson): boolean {
  return strategy !== undefined && (preconditions?.must ?? []).some((clause) => clause.startsWith("loop."));
}

function obstaclesTo({ id, kind, preconditions }: LiveLesson, situation: Situation): Obstacle[] {
  const deviations = situation.deviations.get(id) ?? 0;
  if (deviations >= DEVIATIONS_TO_WITHHOLD && kind !== "rule" && kind !== "fact") {
    const condition = `fewer than ${DEVIATIONS_TO_WITHHOLD} deviations in this session`;
    return [{ part: "must", condition, actual: deviations, reason: "withheld" }];
  }
  const { blocking } = checkPreconditions(preconditions, situation.environment, situation.confirm);
  return blocking.map(({ truth, ...obstacle }) => obstacle);
}

function weighed(match: Match, environment: Environment): Applicable {
  const { score, differences } = typicality(match.lesson.preconditions, environment);
  return { ...match, score: match.score * (1 - TYPICALITY_WEIGHT * (1 - score)), differences };
}

/** A lesson that is kept from the session takes up none of its `limit`. */
function untilShown(ranked: readonly Applicable[], limit: number): Applicable[] {
  const last = ranked.filter((each) => each.arm === "shown")[limit - 1];
  return ranked.slice(0, last ? ranked.indexOf(last) + 1 : undefined);
}

function bestFirst(a: Match, b: Match): number {
  return b.score - a.score || (a.lesson.id < b.lesson.id ? -1 : 1);
}

/**
 * Leaves out a shared lesson that says what one of the project's own already says, as it does in the projects that it
 * was widened from. An own lesson that is kept from the session stands in for nothing.
 */
function withoutTwins<R extends Reached>(applying: readonly R[]): R[] {
  const own = new Set(
    applying.filter(({ lesson, arm }) => lesson.project_id !== null && arm === "shown").map(adviceIn),
  );
  return applying.filter((each) => each.lesson.project_id !== null || !own.has(adviceIn(each)));
}

/** A learned lesson's wording follows its examples, so it is known by its error and its remedies. */
function adviceIn({ lesson }: Reached): string {
  const { kind, trigger, title, steps, body, strategy } = lesson;
  const isLearnedFix = trigger?.signatures.length && trigger.remedies?.length;
  return canonicalJson(
    isLearnedFix
      ? [kind, trigger.signatures, trigger.remedies]
      : [kind, title, steps ?? [], body ?? "", strategy ?? null],
  );
}
