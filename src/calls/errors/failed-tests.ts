import { errorWords } from "./classify-error.ts";
import type { Diagnostic } from "./diagnostics.ts";

/** How runners name a test that failed. The group is its name. */
const FAILED_TEST = [
  // The verdict, then the name.
  /^--- FAIL: (\S+)/,
  /^(?:FAILED|ERROR) \S+?::(\S+)/,
  /^(?:FAIL|ERROR): (\w+) \(/,
  /^Failed (\S+) \[/,
  /^\[ {2}FAILED {2}\] (\w\S*\.\S+)/,
  /^\[ERROR\] +([A-Z]\w*(?:Tests?|IT|Spec)\.(?!java|kt|scala|groovy)\w+):\d+(?=->| |$)/,
  /^(?:FAIL .*? > |\(fail\) |[●✕✗×] (?=.* [›>] )|✖ (?=.*\dms\)$)|rspec \S+ # |not ok \d+ - |\d+\) (?=test |\S+::)|\d+\) .*?:\d+ › )(.+?)(?: [([]?[\d.]+ ?ms[)\]]?| ─+)?$/,
  // The name, then the verdict.
  /^test (\S+) \.\.\. FAILED/,
  /^(\S.* > .+) FAILED$/,
  /^(?:Test [Cc]ase|✘ Test) (?!run with)'?(.+?)'? failed (?:\(|after|on)/,
  /^\d\d:\d\d [+~\d -]+: (?:\S+\.dart: )?(.+) \[E\]$/,
  /^([A-Z][\w:]*#test_\S+?)(?: \[\S+\])?:$/,
];

/** Jest's bullet before a test that is in no group. Other programs put it before anything, so it takes Jest's tally too. */
const BULLETED = /^● (?!Console$|Test suite failed|\w+ (?:Warning|Error))(.+)/;

export function namesFailedTest(line: string): boolean {
  return FAILED_TEST.some((pattern) => pattern.test(line));
}

/** A test can fail in many ways, so it is known by its name and by the first thing that it says. */
export function failedTests(lines: readonly string[]): Diagnostic[] {
  const patterns = lines.some((line) => /^Tests: +\d+ failed/.test(line))
    ? [...FAILED_TEST, BULLETED]
    : FAILED_TEST;
  return lines.flatMap((line, at): Diagnostic[] => {
    const name = patterns.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
    if (name === undefined) return [];
    const next = lines[at + (lines[at + 1] === "Error Message:" ? 2 : 1)] ?? "";
    const says = !line.includes(" - ") && /^\S+:\d+: |Error\b|Failure:/.test(next) ? next : "";
    const wording = [name, ...errorWords(line.split(" - ")[1] ?? says)].join(" ");
    return [{ about: "test", key: `test ${wording}`, wording, line: `${line} ${says}`.trim(), names: [] }];
  });
}
