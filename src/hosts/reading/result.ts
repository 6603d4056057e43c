import { classifyError } from "../../calls/index.ts";
import { cleanText } from "../../core/clean-text.ts";
import { decoded, type Fields, fieldsOf, integerOf, stringOf } from "../../core/fields.ts";
import { SHELL_TOOL } from "../../core/records/run.ts";
import { between } from "./own-words.ts";
import type { Result } from "./run-builder.ts";

const STATED_EXIT =
  /^\[?(?:(?:The command|Command|Process) (?:completed|finished|exited|failed) with (?:exit )?code|[Ee]xit[ _][Cc]ode):? (-?\d{1,10})\.?\]?$/m;
const STATUS_LINE =
  /^\[(?:Current working directory|Python interpreter|The command completed|Command finished).*\]$\n?/gm;

/** Reads a result in any of the shapes that harnesses commonly give one: tags, JSON, a stated exit code, or just text. */
export function plainResult(tool: string, text: string, flagged = false): Result {
  const result = taggedResult(text) ?? jsonResult(tool, text) ?? textResult(tool, cleanText(text));
  return flagged ? { ...result, ok: false } : result;
}

function taggedResult(text: string): Result | undefined {
  const code = /^(?:<exception>[\s\S]*?<\/exception>\s*)?<returncode>(-?\d{1,10})<\/returncode>/.exec(
    text,
  )?.[1];
  if (code === undefined) return undefined;
  const inside = (tag: string): string | undefined =>
    between(text, `<${tag}>`, `</${tag}>`)?.replace(/^\n/, "");
  const elided = /<\/returncode>\s*<warning>/.test(text.slice(0, 4096));
  const output = elided ? `${inside("output_head")}[…]\n${inside("output_tail")}` : inside("output");
  return exited(Number(code), output?.trimEnd() ?? "");
}

function jsonResult(tool: string, text: string): Result | undefined {
  const fields = fieldsOf(decoded(text));
  const code = integerOf(fields.returncode, fields.exit_code, fields.exitCode, fields.return_code);
  if (code !== undefined) return exited(code, streamsOf(fields) ?? (tool === SHELL_TOOL ? "" : text));
  const { error, success, ok, status, is_error, isError } = fields;
  const failed =
    Boolean(error || is_error || isError) || success === false || ok === false || status === "error";
  return failed ? { output: text, ok: false } : undefined;
}

function streamsOf({
  output,
  output_head,
  output_tail,
  stdout,
  stderr,
  error,
  exception_info,
}: Fields): string | undefined {
  const streams = [output, output_head, output_tail, stdout, stderr, error, exception_info];
  return stringOf(streams.flatMap((stream) => stringOf(stream) ?? []).join("\n"));
}

function textResult(tool: string, text: string): Result {
  if (tool !== SHELL_TOOL) return { output: text, ok: !classifyError(text).shows("error_reply") };
  const [statement, code] = STATED_EXIT.exec(text) ?? [];
  if (statement) return exited(Number(code), text.replace(statement, "").replace(STATUS_LINE, "").trim());
  if (/^(?:The command .{0,400} was cancelled because|EXECUTION TIMED OUT)/s.test(text)) return aborted(text);
  return { output: text, ok: !classifyError(text).shows("error_reply", "failed_command") };
}

/** What a shell reports for Ctrl-C, and what harnesses report for a process that they killed or lost. */
const INTERRUPTED = new Set([130, -1, -2, -9, -15]);

export function exited(exit_code: number, output: string): Result {
  return { output, ok: exit_code === 0, exit_code, ...(INTERRUPTED.has(exit_code) && { aborted: true }) };
}

/** The result of a call that was refused, cancelled or cut short. */
export function aborted(output: string): Result {
  return { output, ok: false, aborted: true };
}
