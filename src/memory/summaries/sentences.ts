import { splitSentences } from "../../text/index.ts";
import { LEAD_IN } from "./cues.ts";

export interface Sentence {
  /** As written. */
  quote: string;
  /** For cues to read: with plain apostrophes, and without emphasis or opening words such as "OK, so". */
  gist: string;
  /** For an entry of a list, the line that introduces the list. */
  heading?: string | undefined;
}

const LONGEST_SENTENCE = 400;
const FENCE = /^\s{0,8}(?:```|~~~)/;
const BULLET = /^(?:[-*•]|\d{1,2}[.)]) {1,4}(?:\[ \] )?/;
const SPEAKER = /^(?:user|human|me): /i;

/** The prose of a message, sentence by sentence. Code blocks, quotations and tables are no one's own statement. */
export function sentencesIn(text: string): Sentence[] {
  const sentences: Sentence[] = [];
  let inCode = false;
  let heading: string | undefined;
  for (const line of text.split("\n").map((one) => one.trim())) {
    if (FENCE.test(line)) inCode = !inCode;
    if (inCode || line === "" || /^(?:```|~~~|[>|<]|\$ )/.test(line)) continue;
    const listed = BULLET.test(line);
    if (!listed) heading = gistOf(splitSentences(line, ";").at(-1) ?? "");
    if (line.startsWith("#")) continue;
    for (const part of splitSentences(line.replace(BULLET, "").replace(SPEAKER, ""), ";")) {
      const quote = clip(part.replace(/; +$/, "").trim(), LONGEST_SENTENCE);
      if (/\p{L}/u.test(quote))
        sentences.push({ quote, gist: gistOf(quote), heading: listed ? heading : undefined });
    }
  }
  return sentences;
}

export function gistOf(text: string): string {
  return clip(text, LONGEST_SENTENCE)
    .replaceAll("’", "'")
    .replaceAll("**", "")
    .replace(/^[^\p{L}\p{N}`"'./]+/u, "")
    .replace(LEAD_IN, "");
}

/** The start of a text, ending at a word where it can. Unlike an excerpt, it is still a substring. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const space = text.lastIndexOf(" ", length);
  return text.slice(0, space > length / 2 ? space : length).replace(/[\ud800-\udbff]$/, "");
}
