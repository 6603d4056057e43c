import { structuredPatch } from "diff";
import { isSuppression } from "../../advice/index.ts";
import type { Diagnostic, Edit } from "../../calls/index.ts";

/** A run of changed lines with a neighbour on each side. Each line starts with `-`, `+` or a space. */
export interface Hunk {
  file: string;
  lines: string[];
}

const MOST_LINES = 12;
const SHORTEST_PART = 16;
const LONGEST_LINE = 180;
/** Beyond so many changed lines an edit is a rewrite, and takes too long to compare. */
const MOST_CHANGES = 300;

/**
 * The hunks of an edit. A file that was written whole has them only if its earlier text is known. That text belongs
 * to another step, which may be erased, so of its lines only the one that the diagnostic shows is kept.
 */
export function hunksOf({ file, before, after, isWhole }: Edit, { source }: Diagnostic): Hunk[] {
  if (before === undefined) return [];
  const patch = structuredPatch(file, file, `${before.trimEnd()}\n`, `${after.trimEnd()}\n`, "", "", {
    context: 1,
    maxEditLength: MOST_CHANGES,
  });
  const isKept = (line: string): boolean =>
    !isWhole || !line.startsWith("-") || line.slice(1).trim() === source;
  return (patch?.hunks ?? [])
    .map(({ lines }) => ({ file, lines: lines.filter(isKept) }))
    .filter(({ lines }) => lines.some((line) => !line.startsWith(" ")));
}

/** A change to comments alone mends nothing, unless it silences a check or the diagnostic is about comments or layout. */
export function mayMend({ lines }: Hunk, { line }: Diagnostic): boolean {
  const changed = lines.filter((each) => !each.startsWith(" "));
  return (
    !changed.every((each) => /^.\s*(?:\/\/|#\s|\/?\*\s)/.test(each)) ||
    changed.some(isSuppression) ||
    /comment|doc|spell|typo|todo|long|length|format|directive|licen[sc]e|header/i.test(line)
  );
}

/** How surely a hunk is at the place that a diagnostic names: 2 for its very line, 1 for what it names, else 0. */
export function bearingOf({ lines }: Hunk, { source, names, code = "" }: Diagnostic): number {
  if (source !== undefined && lines.some((line) => isSource(line, source))) return 2;
  const changed = lines.filter((line) => !line.startsWith(" "));
  if (changed.some((line) => names.some((name) => mentions(line, name)))) return 1;
  // An edit's passage may be a few words of the line.
  const isPassage = (line: string): boolean =>
    /^-.*\w/.test(line) && `${source}`.includes(line.slice(1).trim());
  if (source !== undefined && changed.some(isPassage)) return 1;
  // With nothing else to go by, a rule's name tells what goes or comes: `no-explicit-any`, `prefer-const`.
  const subject = source === undefined && names.length === 0 ? /[-_]([a-z]{3,})$/.exec(code)?.[1] : undefined;
  const has = (sign: string): boolean =>
    changed.some((line) => line.startsWith(sign) && mentions(line, subject ?? ""));
  return Number(has("-") !== has("+"));
}

export function removesLineOf({ lines }: Hunk, output: string): boolean {
  const removed = lines.flatMap((line) => (line.startsWith("-") ? line.slice(1).trim() : []));
  return removed.some((text) => text.length > SHORTEST_PART && output.includes(text));
}

/** The hunk as it is quoted: without the indentation that all its lines share, and cut short around the place. */
export function quoteHunk({ lines }: Hunk, { source, names }: Diagnostic): string {
  const filled = lines.filter((line) => line.slice(1).trim() !== "");
  const indent = Math.min(...filled.map((line) => line.slice(1).search(/\S/)));
  const place = filled.findIndex((line) =>
    source === undefined ? names.some((name) => mentions(line, name)) : isSource(line, source),
  );
  const isRemoval = !filled.some((line) => line.startsWith("+"));
  // Of a long hunk, each side keeps its share, so that what was added isn't lost behind what was removed.
  const room = { "-": isRemoval ? 4 : MOST_LINES / 3, "+": (MOST_LINES * 2) / 3, " ": 2 };
  const quoted: string[] = [];
  for (const [at, line] of filled.entries()) {
    const sign = line[0] as keyof typeof room;
    const fits =
      filled.length <= (isRemoval ? 6 : MOST_LINES) ||
      (at >= place - 1 && room[sign]-- > 0) ||
      (at < place - 1 && sign === "+" && room[sign]-- > MOST_LINES / 3);
    const text = line.slice(1 + indent).trimEnd();
    if (fits)
      quoted.push(
        `${sign} ${text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE).toWellFormed()}…` : text}`,
      );
    else if (quoted.at(-1) !== "…") quoted.push("…");
  }
  return quoted.join("\n");
}

/** An edit's passage may begin or end in the middle of the line. But `return nil` is not the line `return nil, err`. */
function isSource(line: string, source: string): boolean {
  const text = line.slice(1).trim();
  const isPart =
    Math.min(text.length, source.length) > SHORTEST_PART && (source.includes(text) || text.includes(source));
  return !line.startsWith("+") && (text === source || isPart);
}

/** `os.Open` is mentioned by `Open` too, since code imports and aliases things under shorter names. */
function mentions(line: string, name: string): boolean {
  const last = name.split(/[^\w$]+/).findLast((part) => part !== "");
  return last !== undefined && line.split(/[^\w$]+/).includes(last);
}
