import { classifyError } from "../../calls/index.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import type { Knowledge } from "../ask.ts";
import { mayMean } from "./match-query.ts";

/** Chosen with all-MiniLM-L6-v2, where it is a cosine of 0.4. Below it, chance matches outnumber the right ones. */
const LEAST_CLOSENESS = 1 / 3;

/**
 * The hand-written lesson whose symptom is closest in meaning to an error, if there is an embedder and one is close.
 * It is a guess, for when no lesson matches by its words or family, so only the best is taken.
 */
export async function closestInMeaning<Lesson extends LessonContent>(
  { closeness }: Knowledge,
  lessons: readonly Lesson[],
  error: string,
): Promise<(lesson: Lesson) => number> {
  const written = closeness ? lessons.filter((lesson) => mayMean(lesson, error)) : [];
  const symptoms = [...new Set(written.flatMap(({ symptom }) => symptom ?? []))];
  if (!closeness || symptoms.length === 0) return () => 0;
  const report = classifyError(error);
  const scores = await closeness((report.known()[0] ?? report.unknown())?.line ?? error, symptoms);
  const best = Math.max(LEAST_CLOSENESS, ...scores);
  const closest = symptoms[scores.indexOf(best)];
  // A score of 1 is kept for the very error.
  return (lesson) =>
    closest !== undefined && lesson.symptom === closest && written.includes(lesson) ? best / 2 : 0;
}
