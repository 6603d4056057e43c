import type { LiveLesson } from "../../core/records/stored-lesson.ts";
import { excerpt } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { describeContent } from "./describe-content.ts";

/** A lesson whole and with its conditions, as attributed data. */
export function wordLesson(lesson: LiveLesson): string {
  return frame(labelOf(lesson), describeContent(lesson));
}

/** For a lesson that must be mentioned and is too long to give. Part of its steps would be worse than none. */
export function pointToLesson(lesson: LiveLesson): string {
  const pointer = `It is too long to give here. \`hardwon lesson ${lesson.id}\` shows it.`;
  return frame(labelOf(lesson), `${excerpt(lesson.title, 200)}\n${pointer}`);
}

function labelOf({ kind, id, version, status }: LiveLesson): string {
  return `${kind} ${id} v${version}${status === "canary" ? ", on trial" : ""}`;
}
