import { keysOf } from "../../conditions/index.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { Offer } from "../../core/records/exposure.ts";
import type { LiveLesson } from "../../core/records/stored-lesson.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Applicable, matchLessons, type Selection, selectLessons } from "./select-lessons.ts";

/** How much of a task, an error or a call is recorded with the lessons that it was offered. */
export const LONGEST_QUERY = 2000;

export interface Chosen extends Selection {
  environment: Environment;
}

/** The lessons that match and apply here, by the same two steps as a request for advice. It writes nothing. */
export async function choose(
  knowledge: Knowledge,
  lessons: readonly LiveLesson[],
  score: (lesson: LiveLesson) => number,
  limit = Number.POSITIVE_INFINITY,
): Promise<Chosen> {
  const { released } = matchLessons(lessons, knowledge.audience, score);
  if (released.length === 0) return { applicable: [], blocked: [], environment: {} };
  const keys = new Set(released.flatMap(({ lesson }) => keysOf(lesson.preconditions)));
  const environment = await knowledge.environment([...keys]);
  const deviations = await knowledge.deviations();
  return { ...selectLessons(released, { environment, deviations, limit }), environment };
}

export function offerOf({ lesson, arm, randomised }: Applicable): Offer {
  const { id: lesson_id, version, release_id } = lesson;
  return { lesson_id, version, release_id: `${release_id}`, arm, randomised };
}
