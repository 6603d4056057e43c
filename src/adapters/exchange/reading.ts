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
  const last = sentences.findIndex((sentence, at) => endsTitle(sentence, sentences[at + 1] ?? ""));
  const title = (last < 0 ? sentences : sentences.slice(0, last + 1)).join("").trimEnd();
  const rest = oneLine(opening).slice(title.length).trim();
  return excerpt(endsTitle(title, rest) ? title.slice(0, -1) : title, LONGEST_TITLE);
}

/** A title runs on past a step's number, as in "1. Install it", up to a sentence that clearly starts anew. */
function endsTitle(sentence: string, next: string): boolean {
  if (/[。！？] ?$/.test(sentence)) return next !== "";
  return /(?<!\b\d)[.!?] ?$/.test(sentence) && /^[\p{Lu}`*]/u.test(next);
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
