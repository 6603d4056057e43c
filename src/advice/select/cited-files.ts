import { factOf, keysOf } from "../../conditions/index.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import type { LiveLesson } from "../../core/records/stored-lesson.ts";

const MOST_FILES = 20;

/** A relative path with a folder and an extension. A bare name could be anywhere, and an absolute one is not the project's. */
const PROJECT_FILE = /^(?:\.\/)?((?:\.?[\w@-]+\/)+[\w.-]*\w\.[a-z][a-z0-9]{0,5})(?::\d+)?$/i;

/** Folders that tools fill, whose files come and go. */
const GENERATED = /(?:^|\/)(?:node_modules|dist|build|out|target|tmp|coverage|\.?venv|path\/to)\//;

const ABSENCE =
  /\b(?:missing|not found|no such|ENOENT|(?:can(?:no|')t|could not) (?:find|open|resolve)|does(?: not|n't) exist)\b/i;

/** The environment keys that judging a lesson takes: those of its conditions, and one for each file that it cites. */
export function factsNeededBy(lesson: LessonContent): string[] {
  return [...keysOf(lesson.preconditions), ...citedFiles(lesson).map((path) => `file.${path}`)];
}

/**
 * The lesson as it stands in this place: flagged if a file that it cites is known to be gone, and no longer once they
 * are all back. Where that is unknown, it stays as it was.
 */
export function withFilesChecked(lesson: LiveLesson, environment: Environment): LiveLesson {
  const facts = citedFiles(lesson).map((path) => ({ path, fact: factOf(environment, `file.${path}`) }));
  const missing = facts.filter(({ fact }) => fact === null || fact === false).map(({ path }) => path);
  if (missing.length === 0 && facts.some(({ fact }) => fact === undefined)) return lesson;
  const flags = lesson.flags.filter(({ code }) => code !== "missing_file");
  if (missing.length > 0)
    flags.push({ code: "missing_file", message: `It cites a missing file: ${missing.join(", ")}.` });
  return { ...lesson, flags };
}

/** A file that the lesson itself calls missing is gone precisely where the lesson is needed. */
function citedFiles({ title, symptom, root_cause, steps = [], body = "" }: LessonContent): string[] {
  const text = [title, ...steps, body].join(" ");
  if (!text.includes("/")) return [];
  const words = text.split(/[\s`'"()[\],;=]+/);
  const paths = words
    .filter((word) => word.length < 300 && word.includes("/"))
    .flatMap((word) => PROJECT_FILE.exec(word.replace(/[.:!?]$/, ""))?.[1] ?? []);
  return [...new Set(paths)]
    .filter((path) => !GENERATED.test(path) && !isSaidMissing(path, `${title}\n${symptom}\n${root_cause}`))
    .slice(0, MOST_FILES);
}

function isSaidMissing(path: string, text: string): boolean {
  return text.split("\n").some((line) => line.includes(path) && ABSENCE.test(line));
}
