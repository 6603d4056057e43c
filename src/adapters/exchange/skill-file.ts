import { digest } from "../../core/digest.ts";
import { decoded, type Fields, fieldsOf, stringOf } from "../../core/fields.ts";
import type { PortableLesson } from "../../core/records/lesson.ts";
import { type LessonContent, lessonContentSchema } from "../../core/records/lesson-content.ts";
import { lessonView } from "../../core/records/lesson-view.ts";
import { excerpt, oneLine } from "../../core/wording.ts";
import { readFrontMatter, writeFrontMatter } from "./front-matter.ts";
import { conditionLines, lessonBlocks, listItem } from "./lesson-markdown.ts";
import { withUnixLines } from "./reading.ts";

// The limits of the Agent Skills specification.
export const LONGEST_NAME = 64;
export const LONGEST_DESCRIPTION = 1024;
const LONGEST_COMPATIBILITY = 500;

const ID = "hardwon-id";
const LESSON = "hardwon-lesson";
const RESERVED_ON_WINDOWS = /^(?:con|prn|aux|nul|com\d|lpt\d)$/;

/** A valid name for a skill, and so a safe one for a folder. */
export function skillName(text: string, length = LONGEST_NAME): string {
  const words =
    text
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[\p{M}'’]/gu, "")
      .match(/[a-z0-9]+/g) ?? [];
  const name = words.join("-").slice(0, length).replace(/-$/, "");
  return name === "" || RESERVED_ON_WINDOWS.test(name) ? `lesson-${digest(text).slice(0, 8)}` : name;
}

/** The name that a lesson would like for its folder. */
export function nameOf({ kind, title, body = "" }: LessonContent): string {
  return skillName(stringOf(kind === "skill" && readFrontMatter(body)?.fields.name) ?? title);
}

/**
 * A lesson as a SKILL.md. Its metadata holds the lesson, so that it imports back as it was. A skill's own
 * instructions aren't repeated there: they end the file, word for word.
 */
export function writeSkill({ id, ...lesson }: PortableLesson, name: string): string {
  const own = lesson.kind === "skill" ? readFrontMatter(lesson.body ?? "") : undefined;
  const {
    name: _,
    description,
    license,
    compatibility,
    "allowed-tools": tools,
    metadata,
    ...others
  } = own?.fields ?? {};
  // A file is known to be intact by writing it again, so its body stays whole, as in every file exported so far.
  const view = { ...lessonView(lesson), body: lesson.body ?? "" };
  const conditions = conditionLines(view);
  const purpose =
    stringOf(description) ?? [lesson.title, lesson.symptom].filter(Boolean).join(". Use when: ");
  const needs = [...conditions, stringOf(compatibility)].filter(Boolean).join(". ").replaceAll("`", "");

  const head = writeFrontMatter({
    name,
    // Some hosts refuse a description with what could be a tag.
    description: excerpt(purpose.replaceAll("<", "‹").replaceAll(">", "›"), LONGEST_DESCRIPTION),
    license: stringOf(license),
    compatibility: excerpt(needs, LONGEST_COMPATIBILITY) || undefined,
    "allowed-tools": stringOf([tools ?? []].flat().join(" ")),
    metadata: {
      ...asTexts({ ...others, ...fieldsOf(metadata) }),
      [ID]: id,
      [LESSON]: JSON.stringify({ ...lesson, body: own?.head ?? lesson.body }),
    },
  });
  const blocks = own
    ? conditions.map((line) => listItem("-", line))
    : [`# ${oneLine(lesson.title)}`, ...lessonBlocks(view)];
  return withUnixLines(`${head}${blocks.map((block) => `\n${block}\n`).join("")}${own?.rest ?? ""}`);
}

/** Which lesson a SKILL.md that we wrote came from. `isIntact` is false once its text no longer says what that does. */
export function readOwnSkill(text: string): { lesson: PortableLesson; isIntact: boolean } | undefined {
  const { name, metadata } = readFrontMatter(text)?.fields ?? {};
  const { [ID]: id, [LESSON]: json } = fieldsOf(metadata);
  const content = decoded(json);
  if (typeof id !== "string" || !lessonContentSchema.safeParse(content).success) return undefined;

  const lesson = { id, ...(content as LessonContent) };
  const opening = writeSkill(lesson, stringOf(name) ?? "");
  if (lesson.kind !== "skill") return { lesson, isIntact: text.trim() === opening.trim() };
  const body = `${lesson.body}${text.slice(opening.length)}`;
  return { lesson: { ...lesson, body }, isIntact: text.startsWith(opening) };
}

function asTexts(fields: Fields): Record<string, string> {
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [
      key,
      typeof value === "string" ? value : JSON.stringify(value),
    ]),
  );
}
