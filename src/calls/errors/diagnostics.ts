import type { Diagnosis } from "../../core/records/case.ts";
import type { Step } from "../../core/records/run.ts";
import { verdictOn } from "../attempts/verdict.ts";
import { cutsShort, filtersOf } from "../filters.ts";
import { baseName, type Invocation, isShell } from "../invocation.ts";
import { jobOf } from "../jobs.ts";
import { readCall } from "../read-call.ts";
import { roleOf } from "../roles.ts";
import { classifyError, errorWords } from "./classify-error.ts";
import { failedTests, namesFailedTest } from "./failed-tests.ts";
import { codedIn, type Located, locatedIn, placelessIn } from "./located.ts";
import { isSummary, linesOf, showsFailure } from "./output-lines.ts";

/** One thing that a step's output complains of. */
export interface Diagnostic {
  /** What is at fault: the `code` at a place, the behaviour that a `test` checks, or the `call` and its set-up. */
  about: "code" | "test" | "call";
  /** The same wherever this complaint is made: its own code, else its family, else its wording. */
  key: string;
  /** Its words without paths and numbers. Two of one key differ in these when they name different things. */
  wording: string;
  /** The line that says so, verbatim but for colours and a task runner's prefix. */
  line: string;
  code?: string | undefined;
  file?: string | undefined;
  /** The offending line of source, where the output shows it. */
  source?: string | undefined;
  /** What it speaks of: the identifiers and the quoted text in its message. */
  names: string[];
  /** A hook stopped the call, and `line` is its reason. */
  refused?: boolean;
}

/** The key of every formatter's complaint that files need formatting, whose remedy is to run that formatter. */
export const UNFORMATTED = "unformatted";

const MOST_DIAGNOSTICS = 40;
const SHORTEST_TEMPLATE = 4;

/** `KeyError: 'id'`, after pytest's `E`, Java's `Caused by:` or Elixir's `** (`. */
const EXCEPTION =
  /^(?:E +|Caused by: |Exception in thread "[^"]*" |Unhandled exception\. |Uncaught |\*\* \()?((?:[\w$]+(?:\.|::|\\))*[A-Z]\w*(?:Error|Exception))(?: \[\w+\])?[:)] (.+)$/;
/** Ruby's form of one that nothing caught: `a.rb:3:in 'sum': no total (KeyError)`. */
const RAISED = /^(\S+?):\d+:in [`'].+?': (.+) \(([A-Z][\w:]+)\)$/;
/** One whose class only a stack trace shows to be an exception: `shop.models.Cart.DoesNotExist: …`. */
const QUALIFIED = /^(?:E +)?((?:\w+(?:\.|::))+[A-Z][a-z]+[A-Z]\w+): (.+)$/;
const STACK_FRAME = /^(?:Traceback |at \S.*:\d+|File "|(?:# |from )?\S+:\d+:in [`'])/;
const NEEDS_FORMATTING =
  /^(?:Diff in \S+|would reformat:? \S+|\[warn\] Code style issues found)|\bfiles? (?:had format violations|(?:is|are) not (?:properly )?formatted)|\bwould be reformatted|Formatter would have printed|differs from formatting|^Format issues found/i;
/** A git hook that refuses by name: a row of pre-commit's table, or a rule of commitlint's. */
const FAILED_HOOK = /^(\w.*?)\.{4,}Failed$|^✖ +[^[]+ \[([a-z]+(?:-[a-z]+)+)\]$/;
const COMPILERS_CODE =
  /^(?:(?:TS|CS|C|E)\d{4,5}|(?:arg|return|call|attr|name|union|index|assignment|operator)(?:-[a-z]+)?|report[A-Z]\w+|(?:undefined|invalid|argument)_\w+)$/;
const ASSERTION = /Assert|Expectation|Comparison/;
const OWN_CODE = /\bERR_[A-Z][A-Z_]{3,}\b/;
/** One cause, such as a sandbox, that every program reports in its own words. */
const FORBIDDEN = /\b(?:operation not permitted|read-only file system)\b/i;
/** Another such cause: a proxy or a sandbox stands between the program and the certificates that it trusts. */
const UNTRUSTED = /\bx509: |CERTIFICATE_VERIFY_FAILED|self.signed cert|local issuer certificate|PKIX path/i;
/** A tool's check of its parameters, which is thrown like an exception and is no fault in any code. */
const BAD_INPUT = /^\w*(?:Validation|Argument|Param)\w*(?:Error|Exception)\b/;
/** This is said of any path, and what mended one says nothing of the next. */
const NO_SUCH_PATH = /\b(?:file|path|directory) (?:does not exist|not found)|no such file or directory/i;
const SHELLS_WORD = /^(?:\(eval\)|(?:\/\w+)*\/?(?:ba|z|da)?sh):(?: ?(?:line |eval:|-c: line )?\d+:)? /;
/** The shell's own complaint, or that of a program at the head of a pipe. */
const COMPLAINT = new RegExp(`${SHELLS_WORD.source}|^(?:fatal: |error: |unknown (?:flag|command))`, "i");
/** That a name is absent, idle or used against its declaration. What mends that for one name says nothing of the next. */
const OF_ONE_NAME =
  /\b(?:(?:un|re|not )(?:defined|declared|used|resolved)|not (?:found|a |exist)|(?:cannot|can't) (?:find|use|read|import)|no (?:attribute|module|member|field|method)|arguments?|mismatch|returns?|operand|imported)/i;
/** How scripts mark the line that says what is wrong. */
const MARKED = /^[✖✗✘×❌⛔🚫]/u;
/** Lines of a diff or of source, checks that passed, warnings, and Make's last words. */
const UNTELLING = /^(?:[+>@✓✔✅|=-]|\d+ +\||warning\b)|Warning: |\*\*\*/u;
const PRINTS_FILES = /^(?:cat|head|tail|sed|awk|nl|[ef]?grep|rg|echo)$/;
/** A call that a hook stopped has failed. One that a person stopped has not. */
const HOOK_REFUSAL =
  /^(?:Error: )?(?:PreToolUse:\S+ hook(?: \w+){0,3}|Hook PreToolUse:\S+ denied this tool|.{0,40}\b(?:blocked|denied) by (?:\S+ ){0,2}hook)\b[\s:-]*(?:(?:from command: )?(?:\[.*?\]|".*?"):\s*)?/i;
/** A merge that stops for its conflicts has done its job, and no retry follows. */
const CONFLICT = /^(?:CONFLICT \(|Automatic merge failed)/;
const NAMED =
  /`[^`]{1,200}`|(?<!\w)'[^']{1,200}'|"[^"]{1,200}"|‘[^’]{1,200}’|[\w$]*(?:[a-z][A-Z]|\w[_.]\w|::)[\w$.:]*\w|(?<=: )\w+$/g;

/** What a step complains of, in order, whether or not its host saw it fail. Empty for one that worked. */
export function diagnosticsOf(step: Step): Diagnostic[] {
  if (!step.ok && HOOK_REFUSAL.test(step.output)) return [hookRefusal(step.output)];
  if (step.aborted) return [];
  const invocations = readCall(step);
  const isCommand = invocations.some(isShell);
  if (step.ok && !isCommand && !classifyError(step.output).shows("error_reply")) return [];
  const lines = linesOf(step.output);
  if (lines.some((line) => CONFLICT.test(line))) return [];
  const onlyLooks = invocations.every((one) => roleOf(one) !== "runs");
  if (step.ok && onlyLooks && !isCommand) return [];

  if (!isCommand && BAD_INPUT.test(lines[0] ?? "")) return refusal(lines, invocations);

  const isHidden = invocations.some((one) => one.hidden && roleOf(one) === "runs");
  const breaksRule = (): boolean =>
    invocations.some((one) => jobOf(one)?.job === "lint") && codedIn(lines).length > 0;
  const judged = isHidden && (showsFailure(lines) || breaksRule()) ? { ...step, ok: false } : step;
  const ofTests = onlyLooks ? [] : failedTests(lines);
  const ofCode = onlyLooks ? [] : [...codeFaults(judged, lines, ofTests.length > 0), ...formatFault(lines)];
  const ofHooks = onlyLooks || ofCode.length + ofTests.length > 0 ? [] : failedHooks(lines);
  if (ofHooks.length > 0) return ofHooks;
  const ofCall = isCommand
    ? commandFaults(judged, invocations, lines, ofCode.length + ofTests.length > 0)
    : ofCode.length > 0
      ? []
      : refusal(lines, invocations);
  const own = ofCode.filter(({ line }) => !ofCall.some((other) => other.line === line));
  const all = [...ofCall, ...own, ...ofTests].slice(0, MOST_DIAGNOSTICS);
  return all.length > 0 || judged.ok || !isCommand ? all : unreadFault(judged, invocations, lines);
}

/**
 * A check or a hook that failed in words of its own. A formatter's can only mean one thing. Any other is known by the
 * line that says most, leaving aside paths, numbers and the call's operands. Tests fail in too many ways for that.
 */
function unreadFault(step: Step, invocations: readonly Invocation[], lines: readonly string[]): Diagnostic[] {
  const running = invocations.filter((one) => roleOf(one) === "runs");
  const jobs = running.map((one) => jobOf(one)?.job);
  const runsHooks = running.some(
    ({ program, args }) => program === "git" && /^(?:commit|push)$/.test(`${args[0]}`),
  );
  if (!runsHooks && jobs.every((job) => job === undefined)) return [];
  // The exit code may be that of a `grep` that found nothing, or of a commit with nothing to commit.
  const isOwnExit =
    showsFailure(lines) ||
    (running.at(-1) === invocations.at(-1) && verdictOn(step, invocations).culprit >= 0);
  if (!isOwnExit || running.some((one, at) => jobs[at] === "test" && !one.args.includes("verify"))) return [];
  const [first] = lines;
  if (first !== undefined && jobs.every((job) => job === "format")) return [unformatted(first)];
  const operands = running.flatMap(({ args }) => args);
  const weightOf = (line: string): number => errorWords(line, operands).length * (MARKED.test(line) ? 4 : 1);
  const [line] = lines
    .filter((each) => !isSummary(each) && !UNTELLING.test(each) && weightOf(each) > 2)
    .sort((a, b) => weightOf(b) - weightOf(a));
  return line === undefined ? [] : [callFault(line, operands)];
}

/** A message's words without what it names, which is all that two uses of one message have in common. */
export function templateOf({ wording, names }: Pick<Diagnostic, "wording" | "names">): string[] {
  const named = new Set(names.flatMap((name) => errorWords(name)));
  return wording.split(" ").filter((word) => !named.has(word));
}

/**
 * Whether it is a linter's rule, which asks for the same remedy wherever it fires. A compiler's code, such as `TS2345`
 * or mypy's `arg-type`, covers mistakes that have nothing else in common.
 */
export function isLintRule({ about, code }: Pick<Diagnostic, "about" | "code">): boolean {
  return about === "code" && code !== undefined && !COMPILERS_CODE.test(code);
}

/** A rule that is named below its message is lost to a filter, and then only its wording says which it is. */
export function mayHaveLostCode({ about, code, line }: Diagnostic): boolean {
  return about === "code" && code === undefined && /^(?:error|warning): /.test(line);
}

/** Warnings count only in a step that failed with no error, or that tallies them as problems behind a pipe. */
function codeFaults(step: Step, lines: readonly string[], hasTests: boolean): Diagnostic[] {
  const { ok } = step;
  const placed = locatedIn(lines);
  const isSifted = placed.length === 0 && filtersOf(step).some((filter) => !cutsShort(filter));
  const unplaced = isSifted ? placelessIn(lines) : ok || hasTests ? [] : codedIn(lines);
  const located = (placed.length > 0 ? placed : unplaced).filter(
    ({ line, message }) =>
      !hasTests || !(namesFailedTest(line) || /\bXCTAssert|Expectation failed/.test(message)),
  );
  const errors = located.filter(({ severity }) => severity === "error");
  const thrown = exceptionsIn(lines, ok && !hasTests).filter(
    ({ line }) => !errors.some((error) => error.line === line && /^error: /i.test(line)),
  );
  if (errors.length + thrown.length > 0 || hasTests) return [...errors.map(codeFault), ...thrown];
  if (!ok) {
    if (lines.some((line) => /^(?:error|fatal): (?!.*warnings)/i.test(line) && !isSummary(line))) return [];
    return located.filter(({ severity }) => severity === "warning" || !isExplained(lines)).map(codeFault);
  }
  const isTallied = lines.some((line) => /\b[1-9]\d* (?:problem|offense|violation|issue)s?\b/.test(line));
  return isTallied ? located.filter(({ code }) => code !== undefined).map(codeFault) : [];
}

function isExplained(lines: readonly string[]): boolean {
  return (
    failedHooks(lines).length > 0 || classifyError(lines.join("\n")).shows("labelled_error", "failed_tests")
  );
}

function codeFault({ line, message, code, file, source, label = "" }: Located): Diagnostic {
  const wording = errorWords(message).join(" ");
  return {
    about: "code",
    key: code ?? keyOfMessage(message),
    wording,
    line,
    code,
    file,
    source,
    names: namesIn(`${message}\n${label}`),
  };
}

/** A message that says enough without its names serves as a compiler's code does, whatever it names this time. */
function keyOfMessage(message: string): string {
  const template = errorWords(message.replace(NAMED, " "));
  const needsNames = template.length < SHORTEST_TEMPLATE || OF_ONE_NAME.test(message);
  return `says ${(needsNames ? errorWords(message) : template).join(" ")}`;
}

function formatFault(lines: readonly string[]): Diagnostic[] {
  const line = lines.find((each) => NEEDS_FORMATTING.test(each));
  return line === undefined ? [] : [unformatted(line)];
}

function unformatted(line: string): Diagnostic {
  return { about: "code", key: UNFORMATTED, wording: UNFORMATTED, line, names: [] };
}

function failedHooks(lines: readonly string[]): Diagnostic[] {
  return lines.flatMap((line): Diagnostic[] => {
    const [, hook, rule] = FAILED_HOOK.exec(line) ?? [];
    const wording = hook ?? rule;
    if (wording === undefined) return [];
    return [
      { about: "call", key: `hook ${wording}`, wording, line: line.replace(/\.{4,}/, ": "), names: [] },
    ];
  });
}

/** A program that worked may well print an exception's name, so there it takes a stack trace too. */
function exceptionsIn(lines: readonly string[], needsTrace: boolean): Diagnostic[] {
  const isTraced = lines.some((line) => STACK_FRAME.test(line) || RAISED.test(line));
  if (needsTrace && !isTraced) return [];
  return lines.flatMap((first, at): Diagnostic[] => {
    // Some runners put the message on the line below its class.
    const line = /^[\w:]+Error:$/.test(first) ? `${first} ${lines[at + 1] ?? ""}` : first;
    const [, raisedIn, said, raised] = RAISED.exec(line) ?? [];
    const [, name = raised, message = said] =
      EXCEPTION.exec(line) ?? (isTraced ? QUALIFIED.exec(line) : null) ?? classless(lines, at);
    if (name === undefined || message === undefined || ASSERTION.test(name)) return [];
    const frames = lines
      .slice(Math.max(0, at - 4), at)
      .map((above) => /^File "(.+?)", line/.exec(above)?.[1]);
    const wording = errorWords(`${name} ${message}`).join(" ");
    // Libraries wrap one another's exceptions under the same last name.
    const kind = `${name.split(/\W/).at(-1)}`.toLowerCase();
    const key = OWN_CODE.exec(line)?.[0] ?? keyOfMessage(`${kind} ${message}`);
    return [
      {
        about: "code",
        key,
        wording,
        line,
        file: raisedIn ?? frames.findLast(Boolean),
        names: namesIn(message),
      },
    ];
  });
}

/** What was thrown with no class of its own: `Error: …` above a stack, or what pytest gives as a test's reason. */
function classless(lines: readonly string[], at: number): (string | undefined)[] {
  const [line = "", ...below] = lines.slice(at, at + 3);
  const isThrown = below.some((each) => /^(?:at|❯) \S.*:\d+:\d+\)?$/.test(each));
  const isReason = !lines[at - 1]?.startsWith("E ");
  const message = isThrown
    ? /^[Ee]rror: (.+)/.exec(line)?.[1]
    : isReason
      ? /^E {3,}(.+)/.exec(line)?.[1]
      : undefined;
  return message === undefined || /assert|expect/i.test(message) ? [] : [line, "Error", message];
}

/** Beside faults in the code, only an error of known form says that the call was at fault too. */
function commandFaults(
  step: Step,
  invocations: readonly Invocation[],
  lines: readonly string[],
  amidFaults: boolean,
): Diagnostic[] {
  const output = lines.filter((line) => !isSummary(line)).join("\n");
  const { error } = verdictOn({ ...step, output }, invocations);
  const operands = invocations.flatMap(({ args }) => args);
  const runs = invocations.some((one) => roleOf(one) === "runs");
  const forbidden = lines.findLast(
    (line) => FORBIDDEN.test(line) && (!step.ok || (runs && COMPLAINT.test(line))),
  );
  if (forbidden)
    return [{ ...callFault(forbidden, operands), key: `${FORBIDDEN.exec(forbidden)?.[0].toLowerCase()}` }];
  if (error && error.cause !== "other") return [knownFault(error)];
  if (amidFaults) return [];
  const untrusted = runs && !step.ok ? lines.find((line) => UNTRUSTED.test(line)) : undefined;
  if (untrusted) return [{ ...callFault(untrusted, operands), key: "untrusted certificate" }];

  // What `cat` or `grep` printed is a file's text, unless it opens the output and no file could have said it.
  const mayComplain =
    runs || invocations.some(({ program, hidden }) => hidden && !PRINTS_FILES.test(program));
  const complains = (line: string): boolean =>
    SHELLS_WORD.test(line) || isRefusedBy(invocations, line) || (mayComplain && COMPLAINT.test(line));
  const said = step.ok
    ? (runs ? lines : lines.slice(0, 1)).filter((line) => !isSummary(line) && complains(line))
    : [output];
  const report = classifyError(said.join("\n"));
  const [known] = runs && !step.ok && lines.length > 20 ? [] : report.known();
  // A shell that lacks one of its own hooks complains before every command.
  if (known?.cause === "missing_tool" && known.subject?.startsWith("_")) return [];
  // A folder that `ls` doesn't find is not the missing module of the same name.
  if (known) return [(runs ? undefined : missingPath(known.line, known.subject)) ?? knownFault(known)];
  const isMatch = !runs && !step.ok && lines.length > 3 && !lines.some((line) => COMPLAINT.test(line));
  const line = isMatch ? undefined : (error ?? report.unknown())?.line;
  if (line === undefined || isTestsLog(line, lines)) return [];
  const sought = invocations.flatMap(({ program, args }) => (program === "cd" ? [] : args));
  return [
    missingPath(
      line,
      sought.find((path) => path.length > 1 && line.includes(path)),
    ) ?? callFault(line, operands),
  ];
}

/** Tests print all manner of things. Where they failed unnamed, only a line that calls itself an error says why. */
function isTestsLog(line: string, lines: readonly string[]): boolean {
  return lines.includes("FAIL") && !classifyError(line).shows("labelled_error");
}

function isRefusedBy(invocations: readonly Invocation[], line: string): boolean {
  return invocations.some(({ program, hidden }) => hidden && line.startsWith(`${program}: `));
}

/** A tool's reply goes on to quote its input or to guess at what was meant, so its first sentence stands for it. */
function refusal(lines: readonly string[], [invocation]: readonly Invocation[]): Diagnostic[] {
  const at = lines.findIndex((each) => errorWords(each).length > 1);
  if (at < 0) return [];
  // A line that ends in a colon only announces the reason.
  const line = lines.slice(at, at + (lines[at]?.endsWith(":") ? 2 : 1)).join(" ");
  const { file_path, filePath, path } = invocation?.settings ?? {};
  const missing = missingPath(line, invocation?.writes[0] ?? file_path ?? filePath ?? path);
  if (missing) return [missing];
  const values = Object.values(invocation?.settings ?? {}).filter(
    (value) => !/\s|^(?:true|false)$/.test(value),
  );
  const opening = /^(?:\S+ ){2,}?\S+?\.(?= [A-Z])/.exec(line)?.[0] ?? line;
  return [{ ...callFault(opening, values), line }];
}

/** Hooks differ in their reasons, which follow the host's own words and may go on to quote the call. */
function hookRefusal(output: string): Diagnostic {
  const line = linesOf(output.replace(HOOK_REFUSAL, "") || output)
    .slice(0, 3)
    .join(" ");
  const [opening = ""] = line.split(/(?<=\S+ \S+[.:!]) /, 1);
  const wording = errorWords(opening.replace(NAMED, " ")).join(" ");
  return { about: "call", key: `hook ${wording}`, wording, line, names: namesIn(line), refused: true };
}

function missingPath(line: string, path: string | undefined): Diagnostic | undefined {
  if (path === undefined || !NO_SUCH_PATH.test(line)) return undefined;
  const name = baseName(path.replace(/[\\/]+$/, ""));
  // It may be the tool's own program that is missing.
  const [sentence = line] = line.split(/\. (?=[A-Z])/, 1);
  if (sentence.includes("/") && !sentence.split(/[\s\\/'"`‘’:,]+/).includes(name)) return undefined;
  return { about: "call", key: `no path ${name}`, wording: `no path ${name}`, line, names: [name] };
}

function knownFault({ signature, subject, line }: Diagnosis): Diagnostic {
  return {
    about: "call",
    key: signature,
    wording: signature,
    line,
    names: subject === undefined ? [] : [subject],
  };
}

/** Words that only echo the call stay out of the key, so that one cause is one key whatever its operands. */
function callFault(line: string, operands: readonly string[]): Diagnostic {
  const message = line.replace(/^(?:\(eval\)|\S*sh):(?: ?(?:line |eval:)?\d+:)? |^\S+\.\w+:\S+: /, "");
  const words = errorWords(message);
  const own = errorWords(
    message,
    operands.flatMap((operand) => operand.split("\n")).filter((operand) => message.includes(operand)),
  );
  const key = OWN_CODE.exec(line)?.[0] ?? `says ${(own.length > 1 ? own : words).join(" ")}`;
  return { about: "call", key, wording: words.join(" "), line, names: namesIn(message) };
}

function namesIn(message: string): string[] {
  const names = (message.match(NAMED) ?? []).map((name) => name.replace(/^[`'"‘]|[`'"’]$/g, ""));
  return [...new Set(names)].slice(0, 8);
}
