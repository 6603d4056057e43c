import type { Lesson } from "../../core/records/lesson.ts";
import { bodyBeyondTitle } from "../../core/records/stored-lesson.ts";
import { count, excerpt } from "../../core/wording.ts";
import { inCommands } from "./in-commands.ts";
import { labelled, paint } from "./paint.ts";

const SESSIONS_NAMED = 3;
const VERDICT_STYLE = { passed: "green", failed: "red", insufficient: "yellow" } as const;

/** A lesson laid out for a person: what it says, where it applies, what it rests on and where it stands. */
export function showLesson(lesson: Lesson): string {
  const {
    id,
    version,
    kind,
    title,
    project,
    symptom,
    root_cause,
    steps = [],
    strategy,
    preconditions,
  } = lesson;
  const numbered = steps.map((step, index) => (steps.length > 1 ? `${index + 1}. ${step}` : step));
  return [
    paint("bold", title),
    `  ${paint("dim", `${kind} in ${project ?? "every project"}, ${id} v${version}`)}`,
    ...labelled("Symptom", [symptom]),
    ...labelled("Cause", [root_cause]),
    ...labelled(kind === "taboo" ? "Instead" : "Do", [...numbered, strategy && JSON.stringify(strategy)]),
    ...labelled("Says", [bodyBeyondTitle(lesson)]),
    ...labelled("Only if", preconditions?.must ?? []),
    ...labelled("Not if", preconditions?.must_not ?? []),
    ...labelled("Evidence", [describeEvidence(lesson)]),
    ...labelled("Checks", describeChecks(lesson)),
    ...labelled("Status", [
      `${paint("cyan", lesson.status)}. ${inCommands(lesson.next_step)}`,
      ...lesson.flags.map(({ message }) => paint("yellow", message)),
    ]),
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
