import { stripVTControlCharacters, styleText } from "node:util";

type Style = "bold" | "dim" | "green" | "red" | "yellow" | "cyan";

const LABEL_WIDTH = 9;
const MARGIN = LABEL_WIDTH + 3;
/** What a prompt draws to the left of a text. */
const GUTTER = 3;
const NARROWEST = 30;

/** Styles text for a terminal that shows colour, and leaves it plain anywhere else. */
export function paint(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** A label with its lines beside it, or nothing when there are none. In a terminal, they break between words. */
export function labelled(
  label: string,
  lines: readonly (string | false | null | undefined)[],
  columns = (process.stdout.columns || Number.POSITIVE_INFINITY) - GUTTER,
): string[] {
  return lines
    .flatMap((line) => (line ? line.trimEnd().split("\n") : []))
    .flatMap((line) => wrap(line, Math.max(NARROWEST, columns - MARGIN)))
    .map((line, index) => `  ${paint("dim", (index === 0 ? label : "").padEnd(LABEL_WIDTH))} ${line}`);
}

/** A word that is longer than a row, such as a path, stays whole so that it can be copied. */
function wrap(line: string, width: number): string[] {
  const rows: string[] = [];
  let used = 0;
  for (const word of line.split(" ")) {
    const { length } = stripVTControlCharacters(word);
    const fits = rows.length > 0 && used + 1 + length <= width;
    rows.push(fits ? `${rows.pop()} ${word}` : word);
    used = fits ? used + 1 + length : length;
  }
  return rows;
}
