import { classifyError, errorWords } from "../../calls/index.ts";
import type { Diagnosis } from "../../core/records/case.ts";
import type { LessonContent, Trigger } from "../../core/records/lesson-content.ts";
import { plainName, termsOf } from "../../text/index.ts";
import { familiesIn, familyOf, isOtherFailure, sharesFamily } from "./match-family.ts";
import { type Meaning, meaningOf, resemblance } from "./resemblance.ts";

interface Query {
  text: string;
  signatures: Set<string>;
  lineWords: Set<string>[];
  isError: boolean;
  meaning: Meaning;
  families(): string[];
}

/** A learned lesson found by its words ranks below one found by its error. */
const BY_WORDS = 0.7;

/** An error of the right family outranks a likeness of words, and those tell two of one family apart. */
const BY_FAMILY = 0.6;
const WORDS_WITHIN_FAMILY = 0.35;

let lastQuery: Query | undefined;

/** How well a lesson answers a task or an error's text, from 0 (unrelated) to 1 (the very error). */
export function matchQuery(lesson: LessonContent, text: string): number {
  const query = queryOf(text);
  const { trigger } = lesson;
  if (trigger?.tasks) return matchTasks(trigger.tasks, query);
  return trigger?.signatures.length ? matchLearned(lesson, trigger, query) : matchWritten(lesson, query);
}

/** Whether a lesson is hand-written, has a symptom, and is not plainly about another error. Then its meaning may decide. */
export function mayMean(lesson: LessonContent, text: string): boolean {
  if (lesson.trigger || lesson.symptom === undefined) return false;
  const query = queryOf(text);
  const isOfFamily = familyOf(lesson) !== undefined;
  const isKnownAsOther =
    isOfFamily && (query.families().length > 0 || isOtherFailure(lesson, [], query.meaning));
  return !isKnownAsOther && !quotesAnother(lesson, query);
}

/** One query is matched against every lesson in turn, so it is read once. */
function queryOf(text: string): Query {
  if (lastQuery?.text !== text) lastQuery = readQuery(text);
  return lastQuery;
}

function readQuery(text: string): Query {
  let families: string[] | undefined;
  const report = classifyError(text);
  const lines = report.lines();
  const signatures = new Set(report.known().map(({ signature }) => signature));
  return {
    text,
    signatures,
    lineWords: lines.map((line) => new Set(errorWords(line, [], Number.POSITIVE_INFINITY))),
    isError: signatures.size > 0 || report.shows("labelled_error", "code_fault"),
    meaning: meaningOf(lines.join("\n")),
    families() {
      families ??= familiesIn(text);
      return families;
    },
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

/** By the error that its symptom quotes, else by that error's family, else by its words. */
function matchWritten(lesson: LessonContent, query: Query): number {
  if (quotedErrors(lesson, query).some(({ signature }) => query.signatures.has(signature))) return 1;
  if (quotesAnother(lesson, query)) return 0;
  if (!familyOf(lesson)) return byWords(lesson, query);
  if (sharesFamily(lesson, query.families(), query.meaning))
    return BY_FAMILY + WORDS_WITHIN_FAMILY * byWords(lesson, query);
  // "The front-end build fails" shares words with "a front-end element fails to locate", and nothing else.
  return isOtherFailure(lesson, query.families(), query.meaning) ? 0 : byWords(lesson, query);
}

/** A symptom that quotes an error about one thing doesn't answer the same error about another. */
function quotesAnother(lesson: LessonContent, query: Query): boolean {
  return subjectsOf(lesson, quotedErrors(lesson, query)).some((subject) => !query.text.includes(subject));
}

/** What the errors in a symptom are about. In "a package isn't installed", "package" is a kind of thing and no name. */
export function subjectsOf(lesson: LessonContent, quoted: readonly Diagnosis[]): string[] {
  const subjects = quoted.flatMap(({ subject }) => subject ?? []);
  return subjects.filter((subject) => !familyOf(lesson)?.words.split(" ").includes(subject));
}

function quotedErrors({ symptom }: LessonContent, { signatures }: Query): Diagnosis[] {
  return signatures.size === 0 || symptom === undefined ? [] : classifyError(symptom).known();
}

function byWords({ symptom, title, body }: LessonContent, { meaning }: Query): number {
  const scores = [symptom, title, body].map((text) => (text ? resemblance(text, meaning) : 0));
  const together = resemblance(`${title}\n${symptom ?? body ?? ""}`, meaning);
  return Math.max(...scores, together);
}
