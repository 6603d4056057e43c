import { stringify } from "yaml";
import { type Fields, isFields, stringOf } from "../../core/fields.ts";
import { readYaml } from "./front-matter.ts";
import type { Reading } from "./reading.ts";

const FORMAT = "hardwon-lessons/1";
const ABOUT =
  "Approved lessons, from `hardwon export`. Review changes like code, then run `hardwon import` on this file.";
const DECLARATION = /^["']?format["']?: *["']?hardwon-lessons\//m;
const OPENING_FENCE = /^```yaml\n/m;

/** The file is YAML, unless its name says that it must be JSON or Markdown. */
export function writeLessonsFile(lessons: readonly object[], path: string): string {
  const document = { format: FORMAT, lessons };
  if (/\.json$/i.test(path)) return `${JSON.stringify(document, null, 2)}\n`;
  const yaml = stringify(document, {
    lineWidth: 0,
    aliasDuplicateObjects: false,
    blockQuote: "literal",
    // Spread over several lines, a quoted text gets a backslash in place of a line that is one space.
    doubleQuotedMinMultiLineLength: Number.POSITIVE_INFINITY,
  });
  return /\.md$/i.test(path) ? `# Lessons\n\n${ABOUT}\n\n\`\`\`yaml\n${yaml}\`\`\`\n` : `# ${ABOUT}\n${yaml}`;
}

/** Reads the YAML and Markdown forms. */
export function readLessonsText(text: string): Reading | undefined {
  if (!DECLARATION.test(text)) return undefined;
  const parsed = readYaml(withoutMarkdown(text));
  return "problem" in parsed ? broken(parsed.problem) : readLessonsDocument(parsed.value);
}

function withoutMarkdown(text: string): string {
  const opening = OPENING_FENCE.exec(text);
  const end = text.lastIndexOf("\n```");
  return opening && end > opening.index ? text.slice(opening.index + opening[0].length, end + 1) : text;
}

export function readLessonsDocument(document: unknown): Reading | undefined {
  if (!isFields(document) || !stringOf(document.format)?.startsWith("hardwon-lessons/")) return undefined;
  if (document.format !== FORMAT) return broken("a newer Hardwon wrote it: upgrade to read it");
  if (!("lessons" in document)) return broken("it has no field named lessons");
  const lessons = document.lessons ?? [];
  if (!Array.isArray(lessons)) return broken("its lessons are not a list");
  return {
    format: "lessons",
    items: lessons.map((lesson: unknown, index) => ({
      at: `lesson ${index + 1}`,
      ...(isFields(lesson) ? { lesson: withoutBlanks(lesson) } : { skipped: "it has no fields" }),
    })),
  };
}

function withoutBlanks(lesson: Fields): Fields {
  return Object.fromEntries(Object.entries(lesson).filter(([, value]) => value !== null));
}

function broken(skipped: string): Reading {
  return { format: "lessons", items: [{ at: "", skipped }] };
}
