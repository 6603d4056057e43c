import { checkPreconditions, PARTS } from "../../conditions/index.ts";
import type { EvaluationCase } from "../../core/records/lesson.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import { matchCall } from "./match-call.ts";
import { matchQuery } from "./match-query.ts";
import { meaningOf } from "./resemblance.ts";

/** Whether the lesson would be offered, or would caution, at that moment. */
export function firesOn(lesson: LessonContent, { query, call, environment }: EvaluationCase): boolean {
  const matches =
    (query !== undefined && answers(lesson, query)) || (call !== undefined && matchCall(lesson, call));
  return matches && checkPreconditions(lesson.preconditions, environment, favourableAnswers(lesson)).applies;
}

/** A fact's sources state it in whatever words, so a term in common is all that can be asked of them. */
function answers(lesson: LessonContent, query: string): boolean {
  if (lesson.kind !== "fact") return matchQuery(lesson, query) > 0;
  const { terms } = meaningOf(`${lesson.title} ${lesson.body ?? ""}`);
  return [...meaningOf(query).terms].some((term) => terms.has(term));
}

/** No record can answer a condition in prose, so a replay takes the author's word for it. */
function favourableAnswers({ preconditions }: LessonContent): Record<string, boolean> {
  return Object.fromEntries(
    PARTS.flatMap((part) => (preconditions?.[part] ?? []).map((text) => [text, part === "must"])),
  );
}
