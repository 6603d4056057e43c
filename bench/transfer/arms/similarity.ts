import type { Memory, PlainLesson } from "../memory.ts";
import { queryOf, vectorOf } from "./word-vectors.ts";

/** The most similar lessons: of all, or only of those that were learned in the session's own project. */
export function bySimilarity(scope: "every project" | "own project"): Memory {
  let held: { lesson: PlainLesson; vector: number[] }[] = [];
  return {
    async train(_, lessons) {
      held = lessons.map((lesson) => ({ lesson, vector: vectorOf(lesson.text) }));
    },
    async advise({ project }, failure) {
      const query = vectorOf(queryOf(failure));
      return held
        .filter(({ lesson }) => scope === "every project" || lesson.projects.includes(project))
        .map(({ lesson, vector }) => ({
          lesson,
          score: vector.reduce((sum, value, at) => sum + value * (query[at] ?? 0), 0),
        }))
        .sort((a, b) => b.score - a.score)
        .map(({ lesson }) => lesson);
    },
  };
}
