import type { Fields } from "../../core/fields.ts";
import { excerpt, oneLine } from "../../core/wording.ts";
import { splitSentences } from "../../text/index.ts";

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
const PARAGRAPH_END = /:\s*\n|\n\s*(?:\n|```|[-*] )/;

/** A text's opening sentence, on one line and without emphasis. */
export function titleOf(text: string): string {
  const opening = text
    .trim()
    .slice(0, 4 * LONGEST_TITLE)
    .replace(/`[^`\n]*`|\*\*/g, (found) => (found === "**" ? "" : found));
  const [paragraph] = opening.split(PARAGRAPH_END);
  const sentences = splitSentences(oneLine(paragraph || opening));
  const last = sentences.findIndex((sentence, at) => endsTitle(sentence, sentences[at + 1]));
  const title = sentences.slice(0, last + 1).join("");
  const isWhole = title === oneLine(opening);
  return excerpt(isWhole ? title : title.trimEnd().replace(/[.!?。！？]$/, ""), LONGEST_TITLE);
}

/** A title runs on past a step's number, as in "1. Install it", and up to a sentence that clearly starts anew. */
function endsTitle(sentence: string, next: string | undefined): boolean {
  if (next === undefined || /[。！？] ?$/.test(sentence)) return true;
  return /(?<!\b\d)[.!?] $/.test(sentence) && /^[\p{Lu}`*]/u.test(next);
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
