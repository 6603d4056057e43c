import { stripVTControlCharacters } from "node:util";

const LINES_AT_EACH_END = 300;
const LONGEST_LINE = 500;

/** What task runners and CI put before each line: `[lint] `, `web:build: `, `api-1  | `, or a job, a step and a time. */
const RUNNER_PREFIX =
  /^(?:\[(?!(?:error|warn(?:ing)?|[A-Z])\]|ERR_| )[\w:@/. -]{1,40}\] |[@\w/-]{1,40}:[a-z][a-z:-]{1,30}: (?=.)|[\w/-]{1,60} (?:build|lint|test|typecheck): |[a-z][\w.-]{1,40} +\| |(?:[^\t]{1,80}\t){0,2}\d{4}-\d\d-\d\dT[\d:.]+Z (?:##\[\w+\])?)/i;
/** What hosts put above a command's output, where a caller passes it on whole. */
const HOST_HEADING =
  /^(?:(?:Error: )?Exit code:? -?\d+|Process exited with code -?\d+|Output:|(?:Chunk ID|Wall time|Original token count): .*)$/;
/** The left side of a box around a message or its place. Elsewhere that bar is the gutter beside source. */
const BOXED = /^│ +(?=(?:Error|Warning): |on \S+ line \d|\d+: )/;
/** Maven puts a plugin's whole name before what the plugin says. */
const FAILED_GOAL = /^\[ERROR\] Failed to execute goal (?:\S+ ){0,2}on project \S+: /;
/** A runner's word that something under it failed, which says nothing of why. */
const SUMMARY =
  /^\W*(?:error:? )?(?:task failed|ELIFECYCLE|command (?:failed|finished|exited)|(?:script|recipe) \S+ (?:exited|failed)|could not compile|aborting due to|build failed|test failed, to rerun|process completed with|execution failed for task|failure: build failed|failed to (?:push some refs|compile\.)|found \d+ (?:error|problem)|\d+ (?:issue|error|problem)s?\b|exit status|failed\W*$)|^(?:[=!_]{5}|collected \d|FAIL\b|(?:ok|\?)\s|\$ |---|husky [->] |⧗ )|\.{4}.*(?:Passed|Skipped)$/i;
/** The last words of a build tool, a script runner or a hook that exits with an error. */
const GAVE_UP =
  /^\W*(?:(?:INFO\] )?(?:BUILD|TEST) FAIL(?:ED|URE)\b|ELIFECYCLE|npm (?:error|ERR!) |g?make(?:\[\d+\])?: \*\*\* |ninja: build stopped|Mix\) |husky [->] .*(?:failed|exited)|Configuring incomplete|error: failed to push|(?:collect2|clang\S*|xcodebuild|MSBUILD) ?: error)/;
/** How any tool may sum up at its end. */
const VERDICT = /^(?:[✖✗×❌] |(?:[A-Z]\w* ){1,4}failed\b(?![:=]? ?0)|(?:Found )?[1-9]\d* errors?\b)/u;
/** How any tool may call out a failure on its way. */
const OUTCRY = /^(?:FAILED|ERRORS):|^\[?ERR_[A-Z_]{4}|^=.* FAIL$/;

/** An output's lines as its tools wrote them: trimmed, and without colours or what hosts and runners add. */
export function linesOf(output: string): string[] {
  const lines = output.split(/[\r\n]+/);
  if (lines.length > 2 * LINES_AT_EACH_END)
    lines.splice(LINES_AT_EACH_END, lines.length - 2 * LINES_AT_EACH_END);
  // TAP passes on what a test printed as comments.
  const comment = /^TAP version/m.test(output) ? /^# / : /^$/;
  return withCauseLabelled(
    lines
      .map((line) =>
        stripVTControlCharacters(line.slice(0, LONGEST_LINE))
          .replace(/<\/?tool_use_error>/g, "")
          .trim()
          .replace(RUNNER_PREFIX, "")
          .replace(BOXED, "")
          .replace(comment, "")
          .replace(FAILED_GOAL, "error: ")
          .trim(),
      )
      .filter((line) => line !== "" && !HOST_HEADING.test(line)),
  );
}

export function isSummary(line: string): boolean {
  return SUMMARY.test(line);
}

/** Whether the output itself shows a failure, which counts where a pipe has hidden the exit code. */
export function showsFailure(lines: readonly string[]): boolean {
  return (
    lines.some((line) => GAVE_UP.test(line) || OUTCRY.test(line)) ||
    lines.slice(-2).some((line) => VERDICT.test(line))
  );
}

/** Gradle gives a chain of causes, each after `>`. The last one is the error. */
function withCauseLabelled(lines: string[]): string[] {
  let at = lines.indexOf("* What went wrong:") + 1;
  if (at === 0 || at === lines.length) return lines;
  while (lines[at + 1]?.startsWith("> ")) at++;
  return lines.with(at, `error: ${lines[at]?.replace(/^> /, "")}`);
}
