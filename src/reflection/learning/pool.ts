import type { Failure, Situated, Success } from "../../core/records/case.ts";
import type { LessonDraft } from "../../core/records/lesson-content.ts";
import { sourcesOf } from "./draft-lessons.ts";

/** What every project's runs show about one error. */
export interface Pool {
  topic: string;
  failures: Situated<Failure>[];
  successes: Situated<Success>[];
}

export function sharedDraft(
  key: string,
  content: LessonDraft["content"],
  cited: readonly Failure[],
): LessonDraft {
  return {
    key: `shared ${key}`,
    content,
    project_id: null,
    origin: "rule",
    sources: cited.flatMap(sourcesOf),
  };
}
