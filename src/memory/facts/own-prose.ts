import { withoutFrames } from "../../screening/index.ts";
import { splitSentences } from "../../text/index.ts";

/** Longer ones are rarely plain statements. The limit also bounds the work of every later pattern. */
const LONGEST_SENTENCE = 320;

const NOT_PROSE = /^(?: {4}|\t)(?!\s*[-*] )|^\s*(?:[>|#$<{}[\]]|\/\/|[-*] \[ \])|[{;]\s*$/;
const BULLET = /^\s*(?:[-*•]|\d{1,2}[.)])\s+/;

/** A line that introduces what is wanted, imagined or quoted, so that the list under it states nothing. */
const UNREAL_HEADING =
  /\b(?:todo|to do|plans?|proposals?|ideas?|options?|examples?|next steps|goals?|criteria|requirements|expected|if|should|wrote|said|says|output|error)\b/i;

/** The sentences of a text's own prose. Code, logs, tables, quotations and what Hardwon injected are left out. */
export function ownProse(text: string): string[] {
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
      for (const sentence of outsideQuotations(
        splitSentences(trimmed.replace(BULLET, "")).map((one) => one.trim()),
      )) {
        if (sentence.length <= LONGEST_SENTENCE) sentences.push(sentence);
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

/** A log's line starts with a time of day or a level, and an error's with the name of its class. */
const LOGGED =
  /^\s{0,8}(?:(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d|(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL|CRITICAL)\b|npm (?:ERR!|error |warn )|[\w.]{1,80}(?:Error|Exception|Warning): )/;
const LABELLED = /^\s{0,8}(?:[-*] )?[\w.+()/* -]{1,40}(?:: |==|=)(.*)/;
const MACHINE_VALUE = /^[\s*]{0,40}(?:v?\d+\.\d|(?:None|null|N\/A|[Nn]ot (?:[Ff]ound|installed))\s*$)/;
const SHORTEST_DUMP = 6;

/** An issue template's hints to the reporter, and what it folds away. */
const HIDDEN_BLOCKS = [
  ["<!--", "-->"],
  ["<details", "</details>"],
] as const;

/** A text's lines, with an empty one for each that was pasted from a log, a dump of versions or a template. */
function ownLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  for (const [opening, closing] of HIDDEN_BLOCKS) blankBlocks(lines, opening, closing);
  if (lines.length >= SHORTEST_DUMP) blankDumps(lines);
  return lines.map((line) => (LOGGED.test(line) ? "" : line));
}

function blankBlocks(lines: string[], opening: string, closing: string): void {
  let start: number | undefined;
  for (const [at, line] of lines.entries()) {
    if (line.trimStart().startsWith(opening)) start ??= at;
    if (start === undefined || !line.includes(closing)) continue;
    lines.fill("", start, at + 1);
    start = undefined;
  }
}

/** A dump is a long run of labelled lines, of which half or more give a version or nothing. */
function blankDumps(lines: string[]): void {
  let [start, labelled, machineValues] = [0, 0, 0];
  for (const [at, line] of [...lines, "."].entries()) {
    const value = LABELLED.exec(line)?.[1];
    if (value !== undefined) {
      labelled++;
      if (MACHINE_VALUE.test(value)) machineValues++;
    } else if (line.trim() !== "") {
      if (labelled >= SHORTEST_DUMP && machineValues * 2 >= labelled) lines.fill("", start, at);
      [start, labelled, machineValues] = [at + 1, 0, 0];
    }
  }
}
