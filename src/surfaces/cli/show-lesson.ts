import type { Lesson } from "../../core/records/lesson.ts";
import { lessonView } from "../../core/records/lesson-view.ts";
import { count, excerpt } from "../../core/wording.ts";
import { labelled, paint } from "./paint.ts";

const SESSIONS_NAMED = 3;
const VERDICT_STYLE = { passed: "green", failed: "red", insufficient: "yellow" } as const;

/** A lesson laid out for a person: what it says, where it applies, and what it rests on. */
export function showLesson(lesson: Lesson): string {
  const { id, version, kind, project } = lesson;
  const { title, symptom, cause, instead, steps, strategy, body, only_if, not_if } = lessonView(lesson);
  const numbered = steps.map((step, index) => (steps.length > 1 ? `${index + 1}. ${step}` : step));
  return [
    paint("bold", title),
    `  ${paint("dim", `${kind} in ${project ?? "every project"}, ${id} v${version}`)}`,
    ...labelled("Symptom", [symptom]),
    ...labelled("Cause", [cause]),
    ...labelled(instead ? "Instead" : "Do", [...numbered, strategy]),
    ...labelled("Says", [body]),
    ...labelled("Only if", only_if),
    ...labelled("Not if", not_if),
    ...labelled("Evidence", [describeEvidence(lesson)]),
    ...labelled("Checks", describeChecks(lesson)),
  ].join("\n");
}

function describeEvidence({ evidence }: Lesson): string {
  if (evidence.length === 0) return "none";
  const named = evidence.slice(0, SESSIONS_NAMED).map((session) => excerpt(session, 40));
  return `${count(evidence.length, "session")}: ${named.join(", ")}${evidence.length > named.length ? ", …" : ""}`;
}

function describeChecks({ checks }: Lesson): string[] {
  const verdicts = Object.entries(checks).map(
    ([name, { verdict }]) => `${name} ${paint(VERDICT_STYLE[verdict], verdict)}`,
  );
  const findings = Object.values(checks).flatMap((check) =>
    check.verdict === "failed" ? check.findings : [],
  );
  return [
    verdicts.join(", "),
    ...findings.map(({ message, quote }) => (quote ? `${message} "${excerpt(quote, 120)}"` : message)),
  ];
}
