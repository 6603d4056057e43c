import { checkPreconditions } from "../../conditions/index.ts";
import type { Preconditions } from "../../core/records/environment.ts";
import { type Grounds, sharedConditions } from "../../memory/index.ts";

/** A lesson is proposed for every project once it has been learned in this many. */
export const SEVERAL_PROJECTS = 2;

export interface Widened<Lesson> {
  /** The projects' lessons that the shared one stands for. */
  lessons: Lesson[];
  preconditions: Preconditions;
}

/**
 * Conditions under which what several projects learned holds for any. They cover every case of the lessons that
 * are returned, and rule out every place where it is known to have failed. A project that can't be told from such
 * a place is split off and keeps its own lesson. Undefined when too few are left.
 */
export function widen<Lesson>(
  lessons: readonly Lesson[],
  groundsFor: (lessons: readonly Lesson[]) => Grounds & { refuted: Grounds["elsewhere"] },
): Widened<Lesson> | undefined {
  const allButOne = lessons.map((odd) => lessons.filter((lesson) => lesson !== odd));
  for (const some of [[...lessons], ...allButOne].filter(({ length }) => length >= SEVERAL_PROJECTS)) {
    const grounds = groundsFor(some);
    const preconditions = sharedConditions(grounds);
    if (preconditions && !grounds.refuted.some((place) => checkPreconditions(preconditions, place).applies))
      return { lessons: some, preconditions };
  }
  return undefined;
}
