import { type ClauseResult, checkPreconditions, typicality } from "../../conditions/index.ts";
import { canonicalJson } from "../../core/digest.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { Offer } from "../../core/records/exposure.ts";
import type { LiveLesson } from "../../core/records/stored-lesson.ts";
import type { Ask, Knowledge } from "../ask.ts";
import { factsNeededBy, withFilesChecked } from "./cited-files.ts";
import { type Audience, type Reached, reach } from "./reach.ts";

export const DEVIATIONS_TO_WITHHOLD = 2;

/** An unusual environment takes up to this share off a lesson's rank. */
const TYPICALITY_WEIGHT = 0.2;

interface Match extends Reached {
  score: number;
}

interface Situation {
  environment: Environment;
  confirm: Ask["confirm"];
  deviations: ReadonlyMap<string, number>;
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
  /** The candidates on the matter, one for each lesson, best first. */
  pending: LiveLesson[];
  unrelated: LiveLesson[];
  /** The facts that it went by. */
  environment: Environment;
}

/**
 * Which lessons are about the matter (`score` is 0 for one that isn't), which of those apply here, and what stands
 * in the way of the others. Matching comes first, since only the matches say which facts are worth looking up.
 */
export async function selectLessons(
  knowledge: Knowledge,
  ask: Ask,
  lessons: readonly LiveLesson[],
  score: (lesson: LiveLesson) => number,
  limit: number,
): Promise<Selection> {
  const { released, candidates, unrelated } = matchLessons(lessons, knowledge.audience, score);
  const pending = candidates.slice(0, limit);
  // A look-up is recorded with its environment even when nothing matches, since a lesson may be learned from it.
  if (released.length === 0 && ask.about !== "query")
    return { applicable: [], blocked: [], pending, unrelated, environment: {} };

  const judged = [
    ...released.map(({ lesson }) => lesson),
    ...("explain" in ask && ask.explain ? pending : []),
  ];
  const environment = await knowledge.environment([...new Set(judged.flatMap(factsNeededBy))]);
  const situation = { environment, confirm: ask.confirm, deviations: await knowledge.deviations() };
  const applying: Applicable[] = [];
  const blocked: Selection["blocked"] = [];
  for (const match of released.sort(bestFirst)) {
    const obstacles = obstaclesTo(match.lesson, situation);
    if (obstacles.length === 0) applying.push(weighed(match, environment));
    else if (match.arm === "shown" && !isForOneTask(match.lesson))
      blocked.push({ lesson: match.lesson, obstacles });
  }
  const applicable = untilShown(withoutTwins(applying).sort(bestFirst), limit).map((each) => ({
    ...each,
    lesson: withFilesChecked(each.lesson, environment),
  }));
  return { applicable, blocked, pending, unrelated, environment };
}

export function offerOf({ lesson, arm, randomised }: Applicable): Offer {
  const { id: lesson_id, version, release_id } = lesson;
  return { lesson_id, version, release_id: `${release_id}`, arm, randomised };
}

function matchLessons(
  lessons: readonly LiveLesson[],
  audience: Audience,
  score: (lesson: LiveLesson) => number,
): { released: Match[]; candidates: LiveLesson[]; unrelated: LiveLesson[] } {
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
  return {
    released,
    candidates: [...new Map(candidates.map((lesson) => [lesson.id, lesson])).values()],
    unrelated: lessons.filter((lesson) => scoreOf(lesson) === 0),
  };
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
function withoutTwins<R extends Reached>(applying: R[]): R[] {
  if (applying.every(({ lesson }) => lesson.project_id !== null)) return applying;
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
