import type { LessonContent } from "./lesson-content.ts";

/** A short rule is its own title, perhaps after the heading that it stood under, and is not said twice. */
export function bodyBeyondTitle({ title, body = "" }: Pick<LessonContent, "title" | "body">): string {
  const text = body.trimEnd();
  return title === text || title.endsWith(`: ${text}`) ? "" : text;
}
