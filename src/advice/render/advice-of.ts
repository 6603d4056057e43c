import type { LessonContent } from "../../core/records/lesson-content.ts";

/** What a caution says: why the call is doomed, and what to do instead. */
export function adviceOf({ title, root_cause, steps = [], body }: LessonContent): string {
  return [root_cause, body, ...steps].filter(Boolean).join("\n") || title;
}
