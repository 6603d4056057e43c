import type { Cause, Diagnosis } from "../../core/records/case.ts";
import { baseName } from "../calls/invocation.ts";
import { errorWords } from "./error-words.ts";
import { CODE_FAULT, FAILED_TESTS, KNOWN_ERRORS } from "./known-errors.ts";

const LONGEST_LINE = 400;
const LINES_AT_EACH_END = 150;
/** Lines that mention an error without reporting one: source code, diffs, warnings, passing tests. */
const ASIDE =
  /^(?:\d+\s*[|:\t]|[+>|#]|- |raise |throw |except |assert|self\.|print|echo |at |File "|(?:npm )?warn|hint:|note:|ok |[✓✔])|AssertionError|Warning:|\.\.\. (?:ok|skipped)|^SKIPPED/i;
const ERROR_LINE = /(?:error|exception|fatal)\b|\bERR\b|\bERR_/i;
const COMPLAINT =
  /\b(?:fail(?:ed|ure|s)?|cannot|can't|could not|couldn't|unable|denied|refused|invalid|missing|not|no|must|requires?d?|unknown|unsupported|expired|unauthorized|forbidden|undefined (?:reference|symbols?))\b/i;
/** Lines that only say that something failed, or where to read more. */
const WRAPPING =
  /^(?:exit (?:code|status)|traceback|make(?:\[\d+\])?: \*\*\* \[|npm (?:error|ERR!) (?:code|path|errno|command|a complete log|lifecycle)|error command failed|ELIFECYCLE|collect2: error: ld returned|clang[\w+-]*: error: linker command failed|usage:|for more information|build fail\w*\b(?!: \w))/i;

/** The lines of an output that can hold its error. The middle of a very long one can't. */
export function linesOf(output: string): string[] {
  const lines = output.split(/[\r\n]+/);
  if (lines.length > 2 * LINES_AT_EACH_END)
    lines.splice(LINES_AT_EACH_END, lines.length - 2 * LINES_AT_EACH_END);
  return lines.map((line) => line.trim().slice(0, LONGEST_LINE)).filter((line) => line !== "");
}

/** The set-up errors of known form, in the order in which they appear. */
export function knownErrors(lines: readonly string[]): Diagnosis[] {
  return lines.flatMap((line) => (ASIDE.test(line) ? [] : (knownError(line) ?? [])));
}

export function showsCodeFault(lines: readonly string[]): boolean {
  return lines.some((line) => CODE_FAULT.test(line));
}

export function showsFailedTests(lines: readonly string[]): boolean {
  return lines.some((line) => FAILED_TESTS.test(line));
}

/**
 * The line that best says why a call failed, for an error of no known form. Words that only echo the call's
 * `operands` stay out of the signature, since they change from one call to the next.
 */
export function unknownError(lines: readonly string[], operands: readonly string[]): Diagnosis | undefined {
  const telling = lines.filter(
    (line) =>
      !ASIDE.test(line) && !WRAPPING.test(line) && !FAILED_TESTS.test(line) && errorWords(line).length > 1,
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

export function looksLikeError(lines: readonly string[]): boolean {
  return lines.some((line) => /(?:error|exception|fatal)(?:\[\w+\])?:|^Traceback /i.test(line));
}

function knownError(line: string): Diagnosis | undefined {
  for (const { cause, pattern, name } of KNOWN_ERRORS) {
    const match = pattern.exec(line);
    if (!match) continue;
    if (name === undefined) return about(cause, (match[1] ?? "").replace(/(?<=\w)[.:]{1,3}$/, ""), line);
    return cause === "missing_tool" ? about(cause, name, line) : { cause, signature: name, line };
  }
  return undefined;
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
