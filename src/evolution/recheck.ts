import { factOf } from "../conditions/facts.ts";
import type { Context } from "../core/context.ts";
import type { Environment } from "../core/records/environment.ts";
import type { LessonContent } from "../core/records/lesson-content.ts";
import type { StoredLesson } from "../core/records/stored-lesson.ts";
import { atGate, takeStep } from "./at-gate.ts";
import { flagOf, withFlag, withoutFlags } from "./flags.ts";

const MOST_FILES = 20;

/** A relative path with a folder and an extension. A bare name could be anywhere, and an absolute one is not the project's. */
const PROJECT_FILE = /^(?:\.\/)?((?:\.?[\w@-]+\/)+[\w.-]*\w\.[a-z][a-z0-9]{0,5})(?::\d+)?$/i;

/** Folders that tools fill, whose files come and go. */
const GENERATED = /(?:^|\/)(?:node_modules|dist|build|out|target|tmp|coverage|\.?venv|path\/to)\//;

const ABSENCE =
  /\b(?:missing|not found|no such|ENOENT|(?:can(?:no|')t|could not) (?:find|open|resolve)|does(?: not|n't) exist)\b/i;

/** The environment keys that say whether the files that a lesson cites are there. */
export function citedFileKeys(lesson: LessonContent): string[] {
  return citedFiles(lesson).map((path) => `file.${path}`);
}

/**
 * The lesson as it stands in this place. If a file that it cites is known to be gone, it is flagged, which
 * queues it for a re-check and stops it from being shown as proven. The flag goes once the files are back.
 */
export async function recheck(
  context: Context,
  lesson: StoredLesson,
  environment: Environment,
): Promise<StoredLesson> {
  const facts = citedFiles(lesson).map((path) => ({ path, fact: factOf(environment, `file.${path}`) }));
  const missing = facts.filter(({ fact }) => fact === null || fact === false).map(({ path }) => path);
  const message = missing.length > 0 ? `It cites a missing file: ${missing.join(", ")}.` : undefined;
  if (message !== undefined) context.warn({ code: "missing_file", message: `${lesson.id}: ${message}` });
  const unsettled = message === undefined && facts.some(({ fact }) => fact === undefined);
  if (unsettled || message === flagOf(lesson, "missing_file")?.message) return lesson;

  const mark = (version: StoredLesson): StoredLesson =>
    message === undefined
      ? withoutFlags(version, "missing_file")
      : withFlag(version, "missing_file", message);
  // One project's files say nothing about a shared lesson's worth in the others.
  if (lesson.project_id === null) return mark(lesson);
  await atGate(context, async (inner) => {
    const current = await inner.store.lessons.get(lesson.id, lesson.version);
    const action = message === undefined ? "lesson_unflagged" : "lesson_flagged";
    if (current) await takeStep(inner, action, mark(current), { flag: "missing_file" });
  });
  return mark(lesson);
}

/** A file that the lesson itself calls missing is gone precisely where the lesson is needed. */
function citedFiles({ title, symptom, root_cause, steps = [], body = "" }: LessonContent): string[] {
  const words = [title, ...steps, body].join(" ").split(/[\s`'"()[\],;=]+/);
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
