import type { LessonContent } from "../../core/records/lesson-content.ts";
import { oneLine } from "../../core/wording.ts";
import { withUnixLines } from "./reading.ts";

/** Where a lesson applies, for an agent that has to check that itself. */
export function conditionLines({ preconditions }: LessonContent): string[] {
  const { must = [], must_not = [] } = preconditions ?? {};
  return [
    ...(must.length > 0 ? [`Only if: ${must.map(code).join(" and ")}`] : []),
    ...(must_not.length > 0 ? [`Not if: ${must_not.map(code).join(" or ")}`] : []),
  ];
}

/** What a lesson says below its title, as Markdown blocks. Its conditions come first, since advice is read as an order. */
export function lessonBlocks(lesson: LessonContent): string[] {
  const { kind, title, symptom, root_cause, steps = [], strategy, body = "" } = lesson;
  const setting = [
    ...conditionLines(lesson),
    ...(symptom ? [`When: ${symptom}`] : []),
    ...(root_cause ? [`Cause: ${root_cause}`] : []),
    ...(strategy ? [`Strategy: ${code(JSON.stringify(strategy))}`] : []),
  ];
  return [
    setting.map((line) => listItem("-", line)).join("\n"),
    steps.length > 0 ? (kind === "taboo" ? "Instead:" : "Steps:") : "",
    steps.map((step, index) => listItem(`${index + 1}.`, step)).join("\n"),
    body === title ? "" : withUnixLines(body).trim(),
  ].filter(Boolean);
}

/** Whatever the text opens, such as a code block or a heading, ends with the item. */
export function listItem(marker: string, text: string): string {
  const indent = " ".repeat(marker.length + 1);
  return `${marker} ${withUnixLines(text)
    .trim()
    .replace(/\n(?=.)/g, `\n${indent}`)}`;
}

function code(text: string): string {
  return text.includes("`") ? `\`\` ${oneLine(text)} \`\`` : `\`${oneLine(text)}\``;
}
