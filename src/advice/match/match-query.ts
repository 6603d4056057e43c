import { classifyError, errorWords } from "../../calls/index.ts";
import type { LessonContent, Trigger } from "../../core/records/lesson-content.ts";
import { plainName, termsOf } from "../../text/index.ts";
import { type Meaning, meaningOf, resemblance } from "./resemblance.ts";

interface Query {
  text: string;
  signatures: Set<string>;
  lineWords: Set<string>[];
  isError: boolean;
  meaning: Meaning;
}

/** A learned lesson found by its words ranks below one found by its error. */
const BY_WORDS = 0.7;

let lastQuery: Query | undefined;

/** How well a lesson answers a task or an error's text, from 0 (unrelated) to 1 (the very error). */
export function matchQuery(lesson: LessonContent, text: string): number {
  // One query is matched against every lesson in turn, so it is read once.
  if (lastQuery?.text !== text) lastQuery = readQuery(text);
  const { trigger } = lesson;
  if (trigger?.tasks) return matchTasks(trigger.tasks, lastQuery);
  return trigger?.signatures.length
    ? matchLearned(lesson, trigger, lastQuery)
    : matchWritten(lesson, lastQuery);
}

function readQuery(text: string): Query {
  const report = classifyError(text);
  const lines = report.lines();
  const signatures = new Set(report.known().map(({ signature }) => signature));
  return {
    text,
    signatures,
    lineWords: lines.map((line) => new Set(errorWords(line, [], Number.POSITIVE_INFINITY))),
    isError: signatures.size > 0 || report.shows("labelled_error", "code_fault"),
    meaning: meaningOf(lines.join("\n")),
  };
}

/** An error is answered by its signature alone. A task is answered if it is about the lesson's call or title. */
function matchLearned(lesson: LessonContent, { signatures, calls }: Trigger, query: Query): number {
  if (signatures.some((signature) => shows(query, signature))) return 1;
  if (query.isError) return 0;
  const namesCall = calls.some(({ program, has }) =>
    termsOf([program, ...has].join(" ")).every((term) => query.meaning.terms.has(term)),
  );
  return BY_WORDS * Math.max(namesCall ? 0.8 : 0, byWords(lesson, query));
}

/** An error that happens to hold the one word of a task's class, such as "build", is not that task. */
function matchTasks(tasks: readonly string[], { text, isError, meaning }: Query): number {
  const [opening = ""] = text.split("\n", 1);
  if (tasks.some((task) => plainName(task) === plainName(opening))) return 0.95;
  const telling = isError ? tasks.filter((task) => task.includes(" ")) : tasks;
  return Math.max(0, ...telling.map((task) => resemblance(task, meaning)));
}

function shows({ signatures, lineWords }: Query, signature: string): boolean {
  const [form, ...words] = signature.split(" ");
  if (form !== "says") return signatures.has(signature);
  return lineWords.some((line) => words.every((word) => line.has(word)));
}

/** A symptom that quotes an error about one thing doesn't answer the same error about another. */
function matchWritten(lesson: LessonContent, query: Query): number {
  if (query.signatures.size === 0 || lesson.symptom === undefined) return byWords(lesson, query);
  const quoted = classifyError(lesson.symptom).known();
  if (quoted.some(({ signature }) => query.signatures.has(signature))) return 1;
  const isAboutAnother = quoted.some(({ subject }) => subject !== undefined && !query.text.includes(subject));
  return isAboutAnother ? 0 : byWords(lesson, query);
}

function byWords({ symptom, title, body }: LessonContent, { meaning }: Query): number {
  const scores = [symptom, title, body].map((text) => (text ? resemblance(text, meaning) : 0));
  const together = resemblance(`${title}\n${symptom ?? body ?? ""}`, meaning);
  return Math.max(...scores, together);
}
