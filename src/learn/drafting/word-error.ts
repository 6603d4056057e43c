import type { Diagnosis, Failure } from "../../core/records/case.ts";
import { groupBy, invocationOf } from "../../memory/index.ts";
import { quoteOutput } from "../../screening/index.ts";
import { code, nameOf } from "./examples.ts";
import { taskValuesOf } from "./task-values.ts";

/** The call that failed most often. A script that was written for the occasion goes by its interpreter. */
export function failedCallName(failures: readonly Failure[]): string {
  const [alike = []] = [...groupBy(failures, ({ program }) => [program]).values()].sort(
    (a, b) => b.length - a.length,
  );
  const [first] = alike;
  if (first?.scratch) return first.program;
  const cannotStart = first?.error.subject === first?.program;
  return nameOf(
    alike.map(invocationOf).map((invocation) => (cannotStart ? { ...invocation, args: [] } : invocation)),
  );
}

/** The error as it was most often worded, without the shell's prefix, one machine's folders and one task's values. */
export function symptomOf(failures: readonly Failure[]): string {
  const wordings = groupBy(failures, (failure) => [plainLine(failure)]);
  const [[line] = [""]] = [...wordings].sort((a, b) => b[1].length - a[1].length);
  return `${code(failedCallName(failures))} fails with: ${line}`;
}

function plainLine(failure: Failure): string {
  const plain = taskValuesOf(invocationOf(failure))
    .filter((value) => value.length > 2)
    .reduce((line, value) => line.replaceAll(value, "<value>"), failure.error.line)
    .replace(/<\/?tool_use_error>/g, "")
    .replace(/^\S*sh: (?:(?:line )?\d+: )?/, "")
    .replace(/(?<![\w:/.])\/(?:[\w.@-]+\/)+/g, "")
    // GNU tools quote `like this', and the lone backtick would garble every command that the lesson quotes after it.
    .replace(/`([^`'\s]+)'(?![\w`])/g, "'$1'");
  return quoteOutput(plain);
}

/** A clause that says what is wrong, where the error's form shows it. */
export function causeOf({ cause, subject }: Diagnosis): string | undefined {
  if (subject === undefined) return undefined;
  const causes: Partial<Record<Diagnosis["cause"], string>> = {
    missing_tool: `${code(subject)} is not available`,
    missing_module: `the module ${code(subject)} can't be loaded`,
    missing_file: `${code(subject)} is not there`,
    missing_variable: `${code(subject)} is not set`,
    usage: `${code(subject)} is not recognised`,
  };
  return causes[cause];
}

export function sentence(clause: string): string {
  return `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`;
}
