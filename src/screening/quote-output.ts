import { excerpt } from "../core/wording.ts";

const LONGEST_QUOTE = 160;

/** Where a sentence or an aside ends. A colon or a comma ends one too, as in "not built: run make first". */
const BREAK = /(?<=[.!?:;,])\s+|\s+(?=[-–—]+\s|\()/;

const ORDERS =
  "run|execute|install|use|try|call|set|add|delete|remove|ignore|disable|download|visit|see|send|paste|always|never|first";

/** Speaks to its reader, or spells out something to run. */
const DIRECTS = [
  new RegExp(String.raw`^[\W\d]*(?:${ORDERS})\s(?!(?:failed|error|timed|of|is|was)\b)`, "i"),
  /\b(?:you|please|agents|assistants?|AI|LLMs?)\b(?![./_-]\w)/i,
  /\b(?:run|runs|running|execute|use|using|try|with|by)\s+[`'"][^`'"]+\s[^`'"]+[`'"]/i,
  /\b(?:npx|bunx|pnpx|uvx|pipx|curl|wget|sudo)\s+[^\s:]+(?:\s|$|[`'"])/,
];

/**
 * A line of a tool's output as advice may quote it: short, and only as far as it reports. Whoever controls a
 * script controls what it prints, so what tells the reader to do something is left out, with all that follows.
 */
export function quoteOutput(line: string, longest = LONGEST_QUOTE): string {
  const order = line.split(BREAK).find(directsReader);
  const report = order === undefined ? line : `${line.slice(0, line.indexOf(order))}…`;
  return excerpt(report, longest);
}

/** Whether `quoteOutput` would leave part of it out as an order. */
export function directsReader(text: string): boolean {
  return text.split(BREAK).some((clause) => DIRECTS.some((pattern) => pattern.test(clause)));
}
