import type { Cause, Diagnosis } from "../../core/records/case.ts";
import { baseName } from "../invocation.ts";
import { errorWords } from "./error-words.ts";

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

export interface KnownError {
  cause: Cause;
  /** Its first group, if any, is what the error is about. */
  pattern: RegExp;
  /** Stands for the whole line in the signature, where the line's other words vary. */
  name?: string;
}

const QUOTE = "[\"'`‘’“”]";
/** In the patterns below, NAME stands for a captured name in optional quotes, and QUOTED for one in quotes. */
const NAME = `${QUOTE}?([\\w@./+~-][\\w@./:+~-]{0,160})${QUOTE}?`;
const QUOTED = `${QUOTE}([^"'\`‘’“”\\s]{1,160})${QUOTE}`;

function known(cause: Cause, sources: string[], flags = "i"): KnownError[] {
  return sources.map((source) => ({
    cause,
    pattern: new RegExp(source.replace("NAME", NAME).replace("QUOTED", QUOTED), flags),
  }));
}

function named(cause: Cause, patterns: Record<string, RegExp>): KnownError[] {
  return Object.entries(patterns).map(([name, pattern]) => ({ cause, pattern, name }));
}

/** Errors that come from how something was set up or called, most specific first. Each is tried on one line. */
const KNOWN_ERRORS: readonly KnownError[] = [
  ...known("missing_tool", [
    "command not found: NAME",
    "(?:^|\\s)NAME: command not found",
    "^\\S*sh: (?:(?:line )?\\d+: )?NAME: not found",
    "(?:^|\\s)NAME is not recognized as (?:an internal|the name)",
    "(?:^|\\s)NAME: executable file not found",
    "^(?:\\S*env|make(?:\\[\\d+\\])?): QUOTED: No such file",
    "\\bspawn NAME ENOENT",
    "No such tool available: NAME",
    "\\bCommand QUOTED not found",
  ]),
  ...known("missing_module", [
    "No module named NAME",
    "Cannot find (?:module|package|crate) QUOTED",
    "(?:Can't|Could not|Failed to) resolve (?:import )?QUOTED",
    "no required module provides package NAME",
    "missing go\\.sum entry for module providing package NAME",
    "can't find crate for NAME",
    "use of (?:undeclared crate or module|unresolved module or unlinked crate) QUOTED",
    "\\bld: (?:cannot find|library not found for) -lNAME",
    "cannot load such file -- NAME",
    "(?:ClassNotFoundException|NoClassDefFoundError): NAME",
    "error: package NAME does not exist",
    "error while loading shared libraries: NAME",
  ]),
  ...named("module_system", {
    "require in an ES module": /require is not defined|__dirname is not defined|module is not defined in ES/,
    "import outside a module": /Cannot use import statement outside a module/,
    "require of an ES module": /ERR_REQUIRE_ESM|require\(\) of ES Module/,
    "unknown file extension": /Unknown file extension/,
  }),
  ...known(
    "missing_variable",
    [
      `\\b([A-Z][A-Z\\d]*_[A-Z\\d_]+|[A-Z]{4,})${QUOTE}?:? (?:env(?:ironment)? var(?:iable)? )?(?:is |was )?(?:not set|unset|not defined|(?<=is )undefined|required|missing|must be set|unbound variable)`,
      `(?:[Mm]issing|[Uu]nset|[Uu]ndefined) (?:required )?(?:env(?:ironment)?(?: var(?:iable)?)?|variable):? ${QUOTE}?([A-Z][A-Z\\d_]+)`,
      `[Ee]nvironment variable not (?:found|set): ([A-Z][A-Z\\d_]+)`,
      `KeyError: '([A-Z][A-Z\\d]*_[A-Z\\d_]+)'`,
    ],
    "",
  ),
  ...known("usage", [
    "(?:unknown|unrecogni[sz]ed|unexpected|invalid|illegal|unsupported|bad|no such) (?:command[- ]line )?(?:option|flag|switch|argument|subcommand|command|parameter|keyword argument)s?(?:: | (?=[-\"'`‘]))NAME",
    "flag provided but not defined: NAME",
    "(?:option|flag) NAME (?:was|has been|is) (?:removed|replaced|renamed|no longer)",
    "Found argument QUOTED which wasn't expected",
    "QUOTED is not a \\w+ command",
    "invalid choice: QUOTED",
    "Missing script: NAME",
    "No rule to make target NAME",
    "Task QUOTED not found",
    "no \\w+ target named QUOTED",
    "package ID specification QUOTED did not match",
    "pathspec QUOTED did not match",
    "src refspec NAME does not match",
    "(?:couldn't find remote ref|invalid reference:|invalid upstream) NAME",
  ]),
  ...named("set_up", {
    "rejected push": /\[rejected\].*\((?:fetch first|non-fast-forward)\)|Updates were rejected because/,
    "nightly Rust": /may not be used on the stable release channel/,
    "Java version":
      /UnsupportedClassVersionError|invalid (?:target|source) release|release version \d+ not supported/,
    "build constraints": /build constraints exclude all Go files/,
    "no upstream branch": /has no upstream branch/,
    "dependency conflict": /\bERESOLVE\b/,
    "externally managed environment": /externally-managed-environment/,
    "text encoding": /Unicode(?:En|De)codeError: '(?:ascii|charmap)' codec/,
    "out of heap": /JavaScript heap out of memory|OutOfMemoryError/,
    "unsupported OpenSSL": /ERR_OSSL_EVP_UNSUPPORTED|digital envelope routines::unsupported/,
    "settings not configured": /settings are not configured/,
  }),
  ...named("missing_tool", { browser: /Executable doesn't exist at|Could not find (?:Chrome|Chromium)/ }),
  ...known("missing_tool", ["(?:^|\\s)NAME (?:binary |executable )?(?:is not|isn't|not) installed"]),
  ...known("missing_file", [
    "no such file or directory(?:, \\w+|:) QUOTED",
    "can't open file QUOTED",
    "(?:^|\\s)NAME: No such file or directory",
    "file (?:or directory )?not found: NAME",
  ]),
  ...named("passing", {
    "Docker daemon down": /Cannot connect to the Docker daemon/,
    "port in use": /EADDRINUSE|address already in use|port is already allocated/i,
    "connection refused": /ECONNREFUSED|connection refused/i,
    "unknown host": /ENOTFOUND|EAI_AGAIN|Could not resolve host|failure in name resolution/,
    "rate limit": /rate limit(?:ed| exceeded| reached)|Too Many Requests/i,
    "timed out": /ETIMEDOUT|(?:connection|request|command|operation) timed out/i,
  }),
];

/** Signs that the call did its job and found the code wanting: assertions, syntax and type errors, compilers, linters. */
const CODE_FAULT = new RegExp(
  [
    "\\b(?:Assertion(?:Failed)?|Syntax|Indentation|Tab|Type|Name|Reference|Attribute|Index|Range|ZeroDivision|Recursion|UnboundLocal|NotImplemented)Error\\b",
    "\\b(?:NullPointer|IndexOutOfBounds|ClassCast)Exception\\b",
    "^(?:E\\s+assert |assertion\\b|expect\\(|(?:Expected|Received): )",
    "error\\[E\\d+\\]|error TS\\d+|could not compile|COMPILATION ERROR|syntax error",
    "\\.\\w{1,5}:\\d+(?::\\d+)?: (?:error|undefined|[A-Z]\\d{3,4})\\b|\\.go:\\d+:\\d+: |\\d+ problems? \\(",
  ].join("|"),
);

/** A runner's report that tests failed. The code may be why, or the set-up. */
const FAILED_TESTS = new RegExp(
  [
    "^(?:--- FAIL|FAIL(?:ED)?\\b|ERROR[: ].*\\btest|not ok \\d|[✕✗×●] |_{3})",
    "\\b(?<![\\da-f]{4}-)[1-9]\\d* (?:(?:tests? |examples? )?fail(?:ed|ing|ures?)|exceptions?|errors? in \\d)|no tests ran in",
    "test result: FAILED|panicked at|Failures: [1-9]|^[#ℹ] fail [1-9]|\\b[Tt]ests? failed",
  ].join("|"),
);
