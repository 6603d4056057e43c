import { isSummary } from "./output-lines.ts";

/** A complaint about a place in a file, as compilers, linters and runtimes print them. */
export interface Located {
  /** The line that holds the message. */
  line: string;
  /** Without its place, its severity and its code. */
  message: string;
  /** Missing where a filter has dropped the line that named it. */
  file: string | undefined;
  /** The tool's own name for this kind of complaint, such as `errcheck`, `TS2345` or `Style/GuardClause`. */
  code?: string | undefined;
  /** `unsure` has neither a column, a severity nor a code, so it may be a test's log or a match of `grep`. */
  severity: "error" | "warning" | "unsure";
  /** The offending line of source, where the output shows it. */
  source?: string | undefined;
  /** What is written beside the carets under that line, such as "expected `u64`, found `u16`". */
  label?: string | undefined;
}

const FILE = String.raw`(?:file://)?((?:[A-Za-z]:)?[\w@.~/\\+[\]$-]{0,300}\.[A-Za-z]\w{0,9}|(?:[\w./-]{1,300}/)?[A-Z][a-z]+file)`;
/** `a.go:3:7`, `a.ts(3,7)` or `A.java:[3,7]`. The groups are the file, and the column in its three spellings. */
const PLACE = String.raw`${FILE}(?::\d+(?::(\d+))?(?:-\d+)?|\(\d+(?:, ?(\d+))?(?:,\d+,\d+)?\)|:\[\d+,(\d+)\])`;
const LEVEL = "fatal error|error|warning|warn|note|info|help|hint|style|convention|refactor";

/** `src/a.go:3:7: message`, perhaps after a severity. */
const PLACE_FIRST = new RegExp(
  String.raw`^(?:\[?(${LEVEL}|[ew])\]?:? +|\*\* \(\w+\) |[^\w\s./~]{1,2} +)?${PLACE}(?::| -|(?= ))[: ]*(\S.*)$`,
  "i",
);
/** A place on a line of its own, below its message: ` --> src/a.rs:3:7`, `╭─[a.ts:3:7]`, `└─ lib/a.ex:3: A.f/0`. */
const POINTER = new RegExp(
  String.raw`^(?:-->|[╭┌└,][─-]+ ?\[?|at |┃ +)? ?${PLACE}(?:[\]:]|: [A-Z][\w.]*(?:[?!]?/\d)?.*| #\(.*)?$`,
);
/** The same in words: `on main.tf line 3, in resource "a":`. */
const POINTER_IN_WORDS = /^(?:on|at|in) (\S+) line \d+/;
/** The message above a pointer. */
const HEADLINE = new RegExp(
  String.raw`^(?:(?:${LEVEL})(?:\[[\w/:-]+\])?: |[A-Z]{1,5}\d{3,4} |[×✖✘⚠x!] |┃ \[[A-Z]\] )`,
  "i",
);
/** A file's name above the rows that complain of it. */
const FILE_HEADING = new RegExp(String.raw`^(?:FILE: |Line +|In |== )?${FILE}(?: line \d+:| ==|:)?$`);
/** `3:7  error  message  rule`, `3 | ERROR | message`, `C:  3:  7: message`, or `^-- SC2086 (info): message`. */
const ROW =
  /^(?:[⚠✖×] +)?(?:\d+:\d+ +(?:[⚠✖×] +)?|\d+ +\| +(?=ERROR|WARNING)|[CWEFR]: *\d+: *\d+: |\^-*\^? (?=[A-Z]+\d))(\S.*)$/;
/** `12   message`, which is a row only in a table headed `Line`. */
const TABLE_ROW = /^:?\d+ {2,}(\S.*)$/;
/** `PHP Fatal error: message in a.php on line 3` */
const PLACE_LAST = new RegExp(
  String.raw`^(?:\w+ ){0,2}(error|warning): +(.{1,300}) in ${FILE}(?: on line |:)\d+$`,
  "i",
);
/** `message at a.pl line 3.` */
const SAID_AT = /^(\w.{10,300}) at (\S+) line \d+\.$/;
/** `info • message • a.dart:3:7 • rule`, or `info - a.dart:3:7 - message - rule`. */
const IN_COLUMNS = new RegExp(`^(${LEVEL}) [•-] (.+) [•-] ([a-z][a-z_\\d]+)$`);
const PLACE_ALONE = new RegExp(`^${PLACE}$`);
/** `CMake Error at CMakeLists.txt:5 (add_executable):`, which announces the message on the next line. */
const ANNOUNCED = /^(?:\w+ )?error (?:at|in) ([^\s:]+):\d+[^:]*:$/i;
/** The message below a place that has a line to itself. */
const BELOW_PLACE = /^(?:\w+ )?error: (\S.*)$/i;
/** javac says which symbol it can't find on a line of its own. */
const SYMBOL = /^(?:\[ERROR\] +)?symbol: +\w+ ([\w$]+)/;

const LEADING_LEVEL = new RegExp(
  String.raw`^(?:(${LEVEL})(?=[:[]| {2}| +\|| [A-Z]+\d)|([CWEFR]):|[×✖✘⚠x!](?= )|┃ \[[A-Z]\] \S)[:| ]*`,
  "i",
);
const LEADING_CODES = [
  /^\[([A-Za-z][\w/:.-]*)\]:? /,
  /^([A-Z]{1,7}-?\d{3,5})(?:\/[\w/-]+)?(?: \(\w+\))?(?::| \[\*\]|(?= ))/,
  /^((?:[A-Z]\w+\/)+[A-Z]\w+): /,
  /^([\w-]+\([\w/-]+\)): /,
  /^([a-z]+(?:\/\w+)+)(?= +(?:FIXABLE|━))/,
];
const TRAILING_CODES = [
  /(?<=\S) {2,}(@?[a-z][\w/-]+)$/,
  /(?<=\S) +\((?!\w+\.\w{1,4}\))(@?[A-Za-z][\w/:.-]{2,})\)$/,
  /(?<=\S) +\[(?:-Werror[,=])?((?:-W|@)?[A-Za-z][\w/:.=+-]{2,})\]$/,
];
/** A code that is set off in the middle of a line. The groups are the code and the message after it. */
const CODED = /(?:\| +|\(|\[)((?:[a-z]+\.)?[A-Z]{1,5}\d{2,5})(?::\w+)?(?: +\||\)|\]):? +(\S+ \S+ .+)/;
/** A rule that is named below its message. */
const CODE_BELOW =
  /#\[(?:warn|deny|forbid)\(([\w:]+)\)\]|index\.html#(\w+)|`-D ([\w:-]+)` implied|^🪪 +([\w.]+)/u;
/** These only say which stage complained, and `go build` prints the same errors without them. */
const CATCH_ALL = /^(?:typecheck|misc|syntax|compile|error|warning)$/i;
/** MSBuild ends each line with its project. */
const PROJECT_SUFFIX = / \[[^[\]]{1,300}proj(?:::[^[\]]*)?\]$/;

const GUTTER = /^>? ?\d+ +[|│┃] ?(.*)$/;
const CARET = /^[|│ ]*[~^]*\^[~^-]*$/;
const LABELLED_CARET = /^[|│] [ |_-]*\^+ (\S.*)$/;
/** A compiler's word that it has stopped, which it prints with a place like any other. */
const GIVING_UP = /^too many errors/;
/** How far below a message its pointer, source and rule are looked for. */
const REACH = 14;

/** The complaints in these trimmed lines, by the layouts that tools share. No layout is one tool's own. */
export function locatedIn(lines: readonly string[]): Located[] {
  const starts: { at: number; found: Located }[] = [];
  let heading: string | undefined;
  for (const [at, line] of lines.entries()) {
    if (FILE_HEADING.test(line)) heading = line;
    const found =
      onOneLine(line) ??
      inColumns(line) ??
      belowPlace(line, lines[at - 1]) ??
      announced(line, lines[at + 1]) ??
      abovePointer(lines, at) ??
      underHeading(line, heading);
    if (found) starts.push({ at, found });
  }
  const all = starts.flatMap(({ at, found }, index) => {
    const below = lines.slice(at + 1, Math.min(starts[index + 1]?.at ?? Infinity, at + 1 + REACH));
    const code = found.code ?? codeBelow(below);
    const message = found.message || (below.find((line) => HEADLINE.test(line))?.slice(2) ?? "");
    if (!/\p{L}{2}/u.test(message) || GIVING_UP.test(message)) return [];
    const label = below.map((line) => LABELLED_CARET.exec(line)?.[1]).find(Boolean);
    const symbol = below.map((line) => SYMBOL.exec(line)?.[1]).find(Boolean);
    const said = symbol
      ? { line: `${found.line}: ${symbol}`, message: `${message}: ${symbol}` }
      : { message };
    return [{ ...found, ...said, code, source: sourceAt(lines, at) ?? sourceIn(below), label }];
  });
  return all.map((each) => (each.code === undefined ? { ...each, code: codeOfAlike(each, all) } : each));
}

/**
 * The complaints in output from which a filter has dropped the lines that name the files: rows without their heading,
 * and messages without their pointer. With no code, it takes several errors to tell them from a command's own.
 */
export function placelessIn(lines: readonly string[]): Located[] {
  const areSeveral = lines.filter((line) => /^error\b/.test(line)).length > 1;
  return lines.flatMap((line) => {
    const text = isSummary(line)
      ? undefined
      : (ROW.exec(line)?.[1] ?? (HEADLINE.test(line) ? line : undefined));
    const found = text === undefined ? undefined : complaint(line, undefined, text, {});
    return found && (found.code !== undefined || (areSeveral && line.startsWith("error: "))) ? found : [];
  });
}

/** Each line that holds a rule's code, such as `AL01` or `(fields.E130)`, for a failed check whose layout is unknown. */
export function codedIn(lines: readonly string[]): Located[] {
  return lines.flatMap((line) => {
    const [, code, message] = CODED.exec(line) ?? [];
    return message === undefined ? [] : { line, file: undefined, message, code, severity: "error" as const };
  });
}

/** rustc names a lint only below the first complaint that it makes. The later ones open with the same two words. */
function codeOfAlike({ message, line }: Located, all: readonly Located[]): string | undefined {
  const openingOf = (text: string): string | undefined =>
    /^\S+ \S+/.exec(text.replace(/`[^`]*`,? ?|(?<=\w)s\b/g, ""))?.[0];
  if (!HEADLINE.test(line)) return undefined;
  const named = all.filter(({ code, line }) => code !== undefined && !line.includes(code));
  return named.find((other) => openingOf(other.message) === openingOf(message))?.code;
}

function inColumns(line: string): Located | undefined {
  const [, level, middle = "", code] = IN_COLUMNS.exec(line) ?? [];
  const columns = middle.split(/ [•-] /);
  const file = columns.map((column) => PLACE_ALONE.exec(column)?.[1]).find(Boolean);
  if (file === undefined) return undefined;
  const message = columns.filter((column) => !PLACE_ALONE.test(column)).join(" - ");
  return { line, file, message, code, severity: level === "error" ? "error" : "warning" };
}

function belowPlace(line: string, above = ""): Located | undefined {
  const text = BELOW_PLACE.exec(line)?.[1];
  const file = text && /:\d+:\d+$/.test(above) ? PLACE_ALONE.exec(above)?.[1] : undefined;
  return file && text ? complaint(`${above} ${line}`, file, text, { isExact: true }) : undefined;
}

function announced(line: string, next: string | undefined): Located | undefined {
  const file = ANNOUNCED.exec(line)?.[1];
  return file && next ? complaint(`${line} ${next}`, file, next, { level: "error" }) : undefined;
}

function onOneLine(line: string): Located | undefined {
  if (/^[╭┌└]/.test(line)) return undefined;
  const [, said, saidOf] = SAID_AT.exec(line) ?? [];
  if (said) return complaint(line, saidOf, said, {});
  const last = PLACE_LAST.exec(line);
  if (last) return complaint(line, `${last[3]}`, `${last[2]}`, { level: last[1] });
  const [, level, file, ...rest] = PLACE_FIRST.exec(line) ?? [];
  const text = rest.pop();
  // A stack frame has a place too: `a.rb:3:in 'f'`, `a.py:3: in f`, `a.go:3 +0x1d`, `a.py:3: KeyError`.
  if (file === undefined || text === undefined || /^(?:in [`'\w<]|\+0x|\w+$|# )/.test(text)) return undefined;
  return complaint(line, file, text, { level, isExact: rest.some(Boolean) });
}

function abovePointer(lines: readonly string[], at: number): Located | undefined {
  const line = lines[at] ?? "";
  if (!HEADLINE.test(line)) return undefined;
  for (const next of lines.slice(at + 1, at + 7)) {
    const file = (POINTER.exec(next) ?? POINTER_IN_WORDS.exec(next))?.[1];
    if (file !== undefined) return complaint(line, file, line, { isExact: true });
    if (HEADLINE.test(next)) break;
  }
  return undefined;
}

function underHeading(line: string, heading: string | undefined): Located | undefined {
  if (heading === undefined) return undefined;
  const text = (heading.startsWith("Line ") ? TABLE_ROW : ROW).exec(line)?.[1];
  return text === undefined
    ? undefined
    : complaint(line, `${FILE_HEADING.exec(heading)?.[1]}`, text, { isExact: true });
}

/** Takes the severity and the code off a message. Notes and hints belong to another complaint, and give none. */
function complaint(
  line: string,
  file: string | undefined,
  text: string,
  given: { level?: string | undefined; isExact?: boolean },
): Located | undefined {
  const [label = "", word, letter] = LEADING_LEVEL.exec(text) ?? [];
  const level = (word ?? letter ?? given.level)?.toLowerCase();
  if (level === "note" || level === "help" || level === "hint") return undefined;
  const rest = text
    .slice(label.length)
    .replace(/^\[(?:Correctable|Corrected|[x ])\] /, "")
    .replace(PROJECT_SUFFIX, "");
  const { message, code } = withoutCode(rest);
  const isSure = level !== undefined || code !== undefined || given.isExact;
  const severity = /^(?:w|info)/.test(level ?? "") ? "warning" : isSure ? "error" : "unsure";
  return { line, file, message, code, severity };
}

/** Where a linter names both its rule and the rule's family, as in `G304: … (gosec)`, the rule is the code. */
function withoutCode(text: string): { message: string; code: string | undefined } {
  let message = text;
  const codes = [LEADING_CODES, TRAILING_CODES].flatMap((patterns) => {
    const match = patterns.map((pattern) => pattern.exec(message)).find(Boolean);
    if (match)
      message = message
        .replace(match[0], "")
        .replace(/^ *FIXABLE|━+/g, "")
        .trim();
    return match?.[1] ?? [];
  });
  return { message, code: codes.find((code) => !CATCH_ALL.test(code)) };
}

/** rustc names a lint in up to three ways, such as `clippy::needless_return`, `needless-return` and a link's anchor. */
function codeBelow(below: readonly string[]): string | undefined {
  const named = below.flatMap((line) => CODE_BELOW.exec(line)?.slice(1).find(Boolean) ?? [])[0];
  return named?.replace(/^\w+::/, "").replaceAll("-", "_");
}

/** A message that opens with carets stands below its line, as do any others for that line. */
function sourceAt(lines: readonly string[], at: number): string | undefined {
  return lines[at]?.startsWith("^")
    ? lines.slice(0, at).findLast((line) => !line.startsWith("^"))
    : undefined;
}

/** The line above the first row of carets, or the one that a gutter marks. */
function sourceIn(below: readonly string[]): string | undefined {
  const caret = below.findIndex((line) => CARET.test(line) || /^[|│·] +[-^~─┬]/.test(line));
  const line = below.find((each) => /^> ?\d/.test(each)) ?? below[caret - 1];
  return (line === undefined ? undefined : (GUTTER.exec(line)?.[1] ?? line))?.trim() || undefined;
}
