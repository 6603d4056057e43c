import { classifyError, cutsShort, filtersOf, type Invocation } from "../../calls/index.ts";
import { fieldsOf } from "../../core/fields.ts";
import type { Move, Story } from "./follow-failures.ts";

/** What `head` and `tail` keep unless told otherwise. */
const USUAL_LINES = 10;
const TALLY = /\b[1-9]\d* (?:error|issue|problem|offense|violation)s?\b/;

/** Whether a retry's filters could have hidden the diagnostic that `failed` showed. Its absence then proves nothing. */
export function couldHide(retry: Move, failed: Move, diagnostic: Story["diagnostic"]): boolean {
  // A call's own error goes to standard error, which passes a pipe by unless it is sent in.
  if (diagnostic.about === "call" && !/2>&1|\|&/.test(`${fieldsOf(retry.step.input).command}`)) return false;
  // A call that reached the code has started.
  if (diagnostic.about === "call" && retry.diagnostics.some(({ about }) => about !== "call")) return false;
  const earlier = filtersOf(failed.step);
  const { output } = retry.step;

  const hidesByPlace = (filter: Invocation): boolean => {
    const kept = Number(/\d+/.exec(filter.args.join(" "))?.[0] ?? USUAL_LINES);
    if (output.trimEnd().split("\n").length < kept) return false;
    // Other complaints may have pushed it out of sight.
    if (retry.diagnostics.length > 0) return true;
    // A tool's last lines say whether it failed.
    if (filter.program === "tail")
      return TALLY.test(output) || classifyError(output).shows("labelled_error", "failed_tests");
    const place = failed.step.output.split("\n").findIndex((line) => line.includes(diagnostic.line));
    return place < 0 || place >= kept || earlier.some(({ program }) => program === "tail");
  };
  const hidesByText = (filter: Invocation): boolean => {
    if (earlier.some(({ words }) => words.join() === filter.words.join())) return false;
    // A search for its file would show its place, which may have a line of its own.
    const file = hasOption(filter, "v") ? undefined : diagnostic.file;
    return ![diagnostic.line, file].some(
      (text) => text && letsThrough(filter, text) && !output.includes(text),
    );
  };
  return filtersOf(retry.step).some((filter) => (cutsShort(filter) ? hidesByPlace : hidesByText)(filter));
}

/** Whether a search surely prints a line. Its patterns are read as plain words, since one from a transcript is never run. */
function letsThrough(filter: Invocation, line: string): boolean {
  const { program, args } = filter;
  const isOtherOption = (arg: string): boolean => /^--[a-z]/.test(arg);
  if (!/grep$|^rg$/.test(program) || hasOption(filter, "clLmoqwx") || args.some(isOtherOption)) return false;
  const fold = (text: string): string => (hasOption(filter, "i") ? text.toLowerCase() : text);
  const isFound = args
    .filter((arg) => !/^-[A-Za-z]|^\d+$/.test(arg))
    .flatMap((pattern) =>
      fold(pattern)
        .replace(/^\^\((.*)\)$/, (_, words) => `^${words.replaceAll("|", "|^")}`)
        .split(/\\?\|/),
    )
    .map((words) => words.replace(/^\(|\)$|\\/g, ""))
    .some((words) =>
      words.startsWith("^") ? fold(line).startsWith(words.slice(1)) : fold(line).includes(words),
    );
  return isFound !== hasOption(filter, "v");
}

/** Whether it was given any of these one-letter options. */
function hasOption({ args }: Invocation, letters: string): boolean {
  return args.some((arg) => RegExp(`^-[A-Za-z]*[${letters}]`).test(arg));
}
