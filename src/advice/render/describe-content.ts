import type { LessonContent } from "../../core/records/lesson-content.ts";
import { bodyBeyondTitle } from "../../core/records/stored-lesson.ts";

/** What a lesson says, a line for each thing, for people and agents to read and for versions to be compared by. */
export function describeContent(content: LessonContent): string {
  const { kind, title, symptom, root_cause, steps = [], strategy, preconditions } = content;
  const lines = [
    title,
    symptom && `Symptom: ${symptom}`,
    root_cause && `Cause: ${root_cause}`,
    kind === "taboo" && steps.length > 0 && "Instead:",
    ...steps.map((step, index) => `${index + 1}. ${step}`),
    strategy && `Strategy: ${JSON.stringify(strategy)}`,
    bodyBeyondTitle(content),
    preconditions && `Only if: ${preconditions.must.join("; ")}`,
    preconditions?.must_not.length && `Not if: ${preconditions.must_not.join("; ")}`,
  ];
  return lines.filter(Boolean).join("\n");
}
