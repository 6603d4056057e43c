import { HardwonError } from "../../core/errors.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import { lessonView } from "../../core/records/lesson-view.ts";
import { oneLine } from "../../core/wording.ts";
import { readFrontMatter } from "./front-matter.ts";
import { lessonBlocks, listItem } from "./lesson-markdown.ts";

const BEGIN = "<!-- hardwon:begin -->";
const END = "<!-- hardwon:end -->";
const INTRODUCTION = [
  "## Lessons from Hardwon",
  "Follow a lesson only where its conditions hold. `hardwon export` rewrites this block, so edit lessons in Hardwon.",
];
const LINE = /[^\r\n]+/g;
const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;

export interface Span {
  start: number;
  end: number;
}

/** The block for AGENTS.md, from the first character of one marker to the last of the other. */
export function markedBlock(lessons: readonly LessonContent[]): string {
  const items = lessons.map((lesson) => {
    const view = lessonView(lesson);
    const body = lesson.kind === "skill" ? (readFrontMatter(lesson.body ?? "")?.rest ?? "") : view.body;
    const blocks = [`**${oneLine(view.title)}**`, ...lessonBlocks({ ...view, body })];
    return defused(listItem("-", blocks.join("\n\n")));
  });
  return [BEGIN, ...INTRODUCTION, ...items, END].join("\n\n");
}

/** No lesson may hold a marker, or open a comment that would hide what follows it. */
function defused(text: string): string {
  return text.replaceAll("<!--", "&lt;!--").replace(/hardwon:(begin|end)/g, "hardwon&#58;$1");
}

/** Where our block is. Markers in a code block are someone's example. Throws `conflict` unless they make one pair. */
export function findBlock(text: string): Span | undefined {
  const markers: (Span & { marker: string })[] = [];
  let fence: string | undefined;
  for (const { 0: line, index } of text.matchAll(LINE)) {
    const marker = line.trim();
    const isInside = markers.at(-1)?.marker === BEGIN;
    const [, opening] = FENCE.exec(line) ?? [];
    if (opening && !isInside) fence = fenceAfter(fence, opening, marker);
    // A code block that is never closed can't be an example, and must not hide the block that follows it.
    const isExample =
      fence !== undefined && !text.startsWith(INTRODUCTION[0] ?? "", afterSpace(text, index + line.length));
    if ((marker !== BEGIN && marker !== END) || (isExample && !isInside)) continue;
    const start = index + line.indexOf(marker);
    markers.push({ marker, start, end: start + marker.length });
  }

  const [first, second, third] = markers;
  if (!first) return undefined;
  if (first.marker === BEGIN && second?.marker === END && !third)
    return { start: first.start, end: second.end };
  throw new HardwonError(
    "conflict",
    "Hardwon's markers don't make exactly one block, so it is unclear which text is yours.",
    `Leave one ${BEGIN} and one ${END} after it, or remove them all.`,
  );
}

function fenceAfter(open: string | undefined, found: string, line: string): string | undefined {
  if (open === undefined) return found;
  return line === found && found.startsWith(open) ? undefined : open;
}

function afterSpace(text: string, from: number): number {
  return from + Math.max(0, text.slice(from, from + 16).search(/\S/));
}
