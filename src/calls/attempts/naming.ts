import type { Diagnosis } from "../../core/records/case.ts";
import { baseName, type Invocation, isFlag } from "../invocation.ts";
import { headOf, token } from "../patterns.ts";
import type { FailedAttempt } from "./attempts.ts";

/** Whether the error is about the invocation's program, one of its arguments or one of its settings. */
export function isNamedBy({ subject }: Diagnosis, invocation: Invocation): boolean {
  if (subject === undefined) return false;
  const { program, spelling, args, settings } = invocation;
  const names = [program, ...spelling.split(" "), ...args, ...Object.entries(settings).flat()];
  return names.some((name) => isSubject(name, subject));
}

/** Parsers report `--out=dir` as `--out`, `out` or whole, and a path by its last part. */
export function isSubject(word: string, subject: string | undefined): boolean {
  if (subject === undefined) return false;
  return (
    word === subject ||
    baseName(word) === subject ||
    (isFlag(word) && word.replace(/^-+/, "") === subject.replace(/^-+/, ""))
  );
}

/** Whether the failure's output speaks of `name`, as a hint to pass a flag or set a variable does. */
export function isMentioned({ step, error }: FailedAttempt, name: string): boolean {
  return isSubject(name, error.subject) || (name.length > 2 && step.output.includes(name));
}

/** Whether the text tells the reader to run `command`, as opposed to merely logging it. */
export function suggests(text: string, command: string): boolean {
  const literal = command.replace(/[^\w\s]/g, "\\$&");
  return new RegExp(`(?:\\b(?:run|try|use|call):?\\s{1,8}|[\`'"])${literal}\\b`, "i").test(text);
}

/** Whether a parameter holds one customer's or one task's data: an identifier, or a list of records. */
export function isRecord(value: string): boolean {
  return /\[\{|[A-Za-z_]\d{4}|\b(?=[A-Z]{0,8}\d)(?=\d{0,8}[A-Z])[A-Z\d]{6,}\b/.test(value);
}

/** A target's name however it is written: `test_q` for `tests/test_q.py`, `test_q.py::one` and `tests.test_q`. */
export function stemOf(target: string): string {
  const name = baseName(target.replace(/::.*/s, ""));
  const parts = name.split(".").filter((part) => part !== "");
  return (
    parts.length > 1 && /^[a-z]{1,4}$/.test(parts.at(-1) ?? "") ? parts.slice(0, -1) : parts.slice(-1)
  ).join(".");
}

/** The argument or setting that the error is about, as a pattern's phrase. A subcommand comes with its parent. */
export function blamedPhrase({ subject, cause }: Diagnosis, invocation: Invocation): string | undefined {
  const { args, settings } = invocation;
  const at = args.findIndex((arg) => isSubject(arg, subject));
  const [parent = "", arg] = [args[at - 1], args[at]];
  if (arg !== undefined) {
    const isSubcommand =
      cause === "usage" &&
      !isFlag(arg) &&
      invocation.program !== "git" &&
      headOf(invocation).includes(parent);
    return isSubcommand ? `${parent} ${token(arg)}` : token(arg);
  }
  const [name, value] =
    Object.entries(settings).find((entry) => entry.some((word) => word === subject)) ?? [];
  return name === undefined ? undefined : token(name === subject ? `${name}=` : `${name}=${value}`);
}
