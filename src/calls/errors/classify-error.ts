import type { Cause, Diagnosis } from "../../core/records/case.ts";
import { wordsOfName } from "../../text/index.ts";
import { baseName } from "../invocation.ts";
import { type Form, type KnownFamily, type ServiceFamily, type ShownFamily, SIGNS } from "./families.ts";

/** What an output or an error's message says went wrong. Each answer is worked out when it is asked for. */
export interface ErrorReport {
  /** The lines that can hold the error, trimmed. The middle of a very long output can't. */
  lines(): string[];
  /** The errors of known form, in the order in which they appear. */
  known(): Diagnosis[];
  /**
   * The line that best says why the call failed, for an error of no known form. Words that only echo the call's
   * `operands` stay out of the signature, since they change from one call to the next.
   */
  unknown(operands?: readonly string[]): Diagnosis | undefined;
  /** Whether it shows any of these families. */
  shows(...families: ShownFamily[]): boolean;
  /** Reads it as a service's answer, by its HTTP status or else its words. A thrown error may carry a status and codes. */
  service(carried?: Carried): { family: ServiceFamily | undefined; status: number | undefined };
}

interface Carried {
  status?: number | undefined;
  /** Error codes and class names, such as `ECONNREFUSED` and `TimeoutError`. */
  codes?: readonly string[];
}

const LONGEST_LINE = 400;
const LINES_AT_EACH_END = 150;
/** Lines that mention an error without reporting one: source code, diffs, warnings, passing tests. */
const ASIDE =
  /^(?:\d+\s*[|:\t]|[+>|#]|- |raise |throw |except |assert|self\.|print|echo |at |File "|(?:npm )?warn|hint:|note:|ok |[✓✔])|AssertionError|Warning:|\.\.\. (?:ok|skipped)|^SKIPPED/i;
const ERROR_LINE = /(?:error|exception|fatal)\b|\bERR\b|\bERR_/i;
const COMPLAINT =
  /\b(?:fail(?:ed|ure|s)?|cannot|can't|could not|couldn't|unable|denied|refused|rejected|invalid|missing|not|no|must|requires?d?|unknown|unsupported|expired|unauthorized|forbidden|undefined (?:reference|symbols?))\b/i;
/** Lines that only say that something failed, or where to read more. */
const WRAPPING =
  /^(?:exit (?:code|status)|traceback|g?make(?:\[\d+\])?: \*\*\* \[|npm (?:error|ERR!) (?:code|path|errno|command|a complete log|lifecycle)|error command failed|ELIFECYCLE|collect2: error: ld returned|clang[\w+-]*: error: linker command failed|usage:|for more information|build fail\w*\b(?!: \w))/i;
const STATUS_IN_TEXT =
  /(?:\b(?:http(?:\/[\d.]{1,3})?|status(?: code)?|error|code|returned|responded(?: with)?|failed(?: with)?|got)[ :=]{1,3}|^(?!\d{3} [a-z]{1,20}s )|\()([45]\d\d)(?![\w-]|\.\d)/im;
const MOST_WORDS = 16;
/** Paths, addresses, and anything with a digit in it but an error code such as `E404` or `403`. */
const VARYING = /[\\/@]|^(?![A-Z]{0,4}\d{3,4}$).*\d/;

const FORMS = SIGNS.filter((sign) => sign.reads === "form");

/** The one reader of errors. Lines that `isForeign` picks, such as another program's, are left out of `lines`. */
export function classifyError(output: string, isForeign?: (line: string) => boolean): ErrorReport {
  let kept: string[] | undefined;
  const lines = (): string[] => {
    kept ??= linesOf(output).filter((line) => !isForeign?.(line));
    return kept;
  };
  return {
    lines,
    known: () => lines().flatMap((line) => (ASIDE.test(line) ? [] : (knownError(line) ?? []))),
    unknown: (operands = []) => unknownError(lines(), operands),
    shows: (...families) => families.some((family) => shows(family, lines, output)),
    service: (carried = {}) => serviceError(output, carried),
  };
}

/** The words of an error's line that stay the same from one occurrence to the next, in lower case. */
export function errorWords(line: string, operands: readonly string[] = [], most = MOST_WORDS): string[] {
  const echoed = new Set(operands.flatMap(wordsIn));
  const words = wordsIn(line.replace(/<\/?tool_use_error>/g, " "));
  return words
    .filter(
      (word, index) =>
        !VARYING.test(word) && !echoed.has(word) && (!/^\d/.test(word) || isStatus(words, index)),
    )
    .map((word) => word.toLowerCase())
    .slice(0, most);
}

function linesOf(output: string): string[] {
  const lines = output.split(/[\r\n]+/);
  if (lines.length > 2 * LINES_AT_EACH_END)
    lines.splice(LINES_AT_EACH_END, lines.length - 2 * LINES_AT_EACH_END);
  return lines.map((line) => line.trim().slice(0, LONGEST_LINE)).filter((line) => line !== "");
}

function shows(family: ShownFamily, lines: () => readonly string[], output: string): boolean {
  return SIGNS.some((sign) => {
    if (sign.family !== family) return false;
    return sign.reads === "line"
      ? lines().some((line) => sign.pattern.test(line))
      : sign.pattern.test(output);
  });
}

function knownError(line: string): Diagnosis | undefined {
  for (const form of FORMS) {
    const match = form.pattern.exec(line);
    if (match) return diagnosisOf(form, match, line);
  }
  return undefined;
}

function diagnosisOf({ family, name }: Form, [, subject = ""]: RegExpExecArray, line: string): Diagnosis {
  const cause = causeOf(family);
  if (name === undefined) return about(cause, subject.replace(/(?<=\w)[.:]{1,3}$/, ""), line);
  return cause === "missing_tool" ? about(cause, name, line) : { cause, signature: name, line };
}

/** To a lesson, the errors that go away by themselves are all of one kind. */
function causeOf(family: KnownFamily): Cause {
  const passes =
    family === "unreachable" ||
    family === "rate_limited" ||
    family === "timed_out" ||
    family === "port_in_use";
  return passes ? "passing" : family;
}

/** A program and the module of its name are one thing to miss, so `pytest` and `python -m pytest` fail alike. */
function about(cause: Cause, named: string, line: string): Diagnosis {
  const isLocal = /^(?:[./~]|[A-Za-z]:)/.test(named);
  if (cause === "usage") return { cause, signature: `unknown ${named}`, subject: named, line };
  const subject = isLocal || cause === "missing_file" ? baseName(named) : named.replace(/\.__main__$/, "");
  return {
    cause: isLocal ? "missing_file" : cause,
    signature: `missing ${subject.toLowerCase()}`,
    subject,
    line,
  };
}

function unknownError(lines: readonly string[], operands: readonly string[]): Diagnosis | undefined {
  const telling = lines.filter(
    (line) =>
      !ASIDE.test(line) &&
      !WRAPPING.test(line) &&
      !shows("failed_tests", () => [line], line) &&
      errorWords(line).length > 1,
  );
  // A Python traceback ends with its cause. Other tools start with it.
  if (lines.some((line) => line.startsWith("Traceback "))) telling.reverse();
  const line =
    telling.find((text) => ERROR_LINE.test(text)) ??
    telling.find((text) => COMPLAINT.test(text)) ??
    (lines.length <= 3 ? telling[0] : undefined);
  if (line === undefined) return undefined;
  const own = errorWords(
    line,
    operands.filter((operand) => line.includes(operand)),
  );
  return { cause: "other", signature: `says ${(own.length > 1 ? own : errorWords(line)).join(" ")}`, line };
}

function serviceError(text: string, carried: Carried): ReturnType<ErrorReport["service"]> {
  const written = STATUS_IN_TEXT.exec(text)?.[1];
  const status = carried.status ?? (written === undefined ? undefined : Number(written));
  const worded = wordedFamily(text) ?? wordedFamily(carried.codes?.join(" ") ?? "");
  // Some services refuse with 403 or 503 when they mean 429.
  if (status === undefined || (worded === "rate_limited" && (status === 403 || status === 503)))
    return { family: worded, status };
  const stated = SIGNS.filter((sign) => sign.reads === "status").find(({ statuses }) =>
    statuses.includes(status),
  );
  return { family: stated?.family ?? worded, status };
}

function wordedFamily(text: string): ServiceFamily | undefined {
  const words = wordsOfName(text.replace(/\w{2,10}:\/\/\S+/g, " "));
  return SIGNS.filter((sign) => sign.reads === "words").find(({ pattern }) => pattern.test(words))?.family;
}

function wordsIn(text: string): string[] {
  return text.match(/[\p{L}\p{N}_\\/@](?:[\p{L}\p{N}_\\/@]|[.-](?=[\p{L}\p{N}]))*/gu) ?? [];
}

function isStatus(words: readonly string[], index: number): boolean {
  return (
    /^[45]\d\d$/.test(words[index] ?? "") && /^(?:http|status|error|code)$/i.test(words[index - 1] ?? "http")
  );
}
