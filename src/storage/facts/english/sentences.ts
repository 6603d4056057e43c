import { withoutFrames } from "../../../screening/frame.ts";
import { ownLines } from "./own-lines.ts";

/** Longer ones are rarely plain statements. The limit also bounds the work of every later pattern. */
const LONGEST_SENTENCE = 320;

const NOT_PROSE = /^(?: {4}|\t)(?!\s*[-*] )|^\s*(?:[>|#$<{}[\]]|\/\/|[-*] \[ \])|[{;]\s*$/;
const BULLET = /^\s*(?:[-*•]|\d{1,2}[.)])\s+/;
const SENTENCE_END =
  /(?<=[.!?。])(?<!\b(?:Dr|Mr|Ms|Mrs|St|vs|e\.g|i\.e|approx)\.)(?<![ap]\.m\.(?= [^A-Z]))\s/;

/** A line that introduces what is wanted, imagined or quoted, so that the list under it states nothing. */
const UNREAL_HEADING =
  /\b(?:todo|to do|plans?|proposals?|ideas?|options?|examples?|next steps|goals?|criteria|requirements|expected|if|should|wrote|said|says|output|error)\b/i;

/** The sentences of a text's own prose. Code, logs, tables, quotations and what Hardwon injected are left out. */
export function sentencesIn(text: string): string[] {
  const sentences: string[] = [];
  let fenced = false;
  let unreal = false;
  for (const line of ownLines(withoutFrames(text))) {
    const trimmed = line.trim();
    if (/^(?:```|~~~)/.test(trimmed) && !/.{4}```$/.test(trimmed.slice(-8))) fenced = !fenced;
    if (fenced || trimmed === "") continue;
    if (/^#|:\**$/.test(trimmed.length > 200 ? "" : trimmed)) unreal = UNREAL_HEADING.test(trimmed);
    else if (unreal && BULLET.test(line)) continue;
    else if (!NOT_PROSE.test(line.length > 200 ? `${line.slice(0, 100)}${trimmed.slice(-1)}` : line)) {
      for (const sentence of outsideQuotations(trimmed.replace(BULLET, "").split(SENTENCE_END))) {
        if (sentence.length <= LONGEST_SENTENCE) sentences.push(sentence.trim());
      }
    }
  }
  return sentences;
}

/** Leaves out the sentences that a quotation runs across. */
function outsideQuotations(sentences: string[]): string[] {
  let open = false;
  return sentences.filter((sentence) => {
    const wasOpen = open;
    if ((sentence.match(/["“”]/g)?.length ?? 0) % 2 === 1) open = !open;
    return !wasOpen && !open;
  });
}
