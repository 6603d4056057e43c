import type { Fields } from "../../core/fields.ts";
import { excerpt } from "../../core/wording.ts";

/** One thing found in a file. `at` says where, for a person: "line 12", "item 3". Operations check the fields. */
export type Item = { at: string } & (
  | { lesson: Fields }
  | { memory: Fields; app?: string | undefined }
  | { skipped: string }
);

export interface Reading {
  format: "lessons" | "skill" | "markdown" | "ace" | "mem0" | "reasoning-bank";
  items: Item[];
}

const LONGEST_TITLE = 120;
const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|etc|vs|\d))[.!?](?=\s+[\p{Lu}`*]|\s*$)|[。！？]|:\s*\n|\n\s*(?:\n|```|[-*] )/u;

/** A text's opening sentence, on one line and without emphasis. */
export function titleOf(text: string): string {
  const opening = text
    .trim()
    .slice(0, 4 * LONGEST_TITLE)
    .replace(/`[^`\n]*`|\*\*/g, (found) => (found === "**" ? "" : found));
  const end = opening.search(SENTENCE_END);
  const isWhole = end < 1 || end === opening.length - 1;
  return excerpt(isWhole ? opening : opening.slice(0, end), LONGEST_TITLE);
}

/** Advice for a named problem is a playbook. Without one it is a rule. */
export function adviceFor(symptom: string | undefined, advice: string, title = titleOf(advice)): Fields {
  return symptom === undefined || symptom === advice
    ? { kind: "rule", title, body: advice }
    : { kind: "playbook", title, symptom, steps: [advice] };
}

export function withUnixLines(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

export function lineBreaksIn(text: string): number {
  return text.split("\n").length - 1;
}
