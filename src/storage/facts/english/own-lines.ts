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
export function ownLines(text: string): string[] {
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
