import type { LessonView } from "../../core/records/lesson-view.ts";
import { oneLine } from "../../core/wording.ts";
import { withUnixLines } from "./reading.ts";

/** Where a lesson applies, for an agent that has to check that itself. */
export function conditionLines({ only_if, not_if }: LessonView): string[] {
  return [
    ...(only_if.length > 0 ? [`Only if: ${only_if.map(code).join(" and ")}`] : []),
    ...(not_if.length > 0 ? [`Not if: ${not_if.map(code).join(" or ")}`] : []),
  ];
}

/** What a lesson says below its title, as Markdown blocks. Its conditions come first, since advice is read as an order. */
export function lessonBlocks(view: LessonView): string[] {
  const { title, symptom, cause, instead, steps, strategy, body } = view;
  const setting = [
    ...conditionLines(view),
    ...(symptom ? [`When: ${symptom}`] : []),
    ...(cause ? [`Cause: ${cause}`] : []),
    ...(strategy ? [`Strategy: ${code(strategy)}`] : []),
  ];
  return [
    setting.map((line) => listItem("-", line)).join("\n"),
    steps.length > 0 ? (instead ? "Instead:" : "Steps:") : "",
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
