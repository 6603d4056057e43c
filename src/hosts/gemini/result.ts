import { SHELL_TOOL } from "../../core/records/run.ts";
import { between } from "../reading/own-words.ts";
import { aborted, exited } from "../reading/result.ts";
import type { Result } from "../reading/run-builder.ts";

const TRAILING_FIELD = /^(Exit Code|Signal|Background PIDs|Process Group PGID): (.*)$/;
const CANCELLED =
  /^(?:\[Operation Cancelled\]|Command was (?:automatically )?cancelled|Tool execution .{0,80}denied by policy)/;

/** Reads a result of Gemini's. It reports a command that failed as a call that succeeded, with an exit code. */
export function geminiResult(tool: string, written: string, status: string | undefined): Result {
  const untrusted = written.startsWith("<untrusted_context>");
  const text =
    (untrusted && between(written, "<untrusted_context>", "</untrusted_context>")?.trim()) || written;
  if (status === "cancelled" || CANCELLED.test(text)) return aborted(text);
  const opening =
    tool === SHELL_TOOL && /^(?:Command|Output): /.test(text) && /^(?:Output|Stdout): /m.exec(text);
  if (!opening) return { output: text, ok: status !== "error" };

  const lines = text
    .slice(opening.index + opening[0].length)
    .trimEnd()
    .split("\n");
  const fields = new Map<string | undefined, string | undefined>();
  for (let field = trailing(lines); field && !fields.has(field[1]); field = trailing(lines)) {
    fields.set(field[1], field[2]);
    lines.pop();
  }
  const output = lines
    .filter(
      (line, index) => !(index === 0 ? /^\(empty\)$/ : /^(?:Error: \(none\)|Stderr: \(empty\))$/).test(line),
    )
    .join("\n")
    .replace(/^Stderr: /m, "");
  if (/^[1-9S]/.test(fields.get("Signal") ?? "")) return aborted(output);
  // Newer versions leave the exit code out when it is 0.
  const code = Number(fields.get("Exit Code") ?? (status === "error" ? undefined : 0));
  return Number.isSafeInteger(code) ? exited(code, output) : { output, ok: status !== "error" };
}

function trailing(lines: string[]): RegExpExecArray | null {
  return TRAILING_FIELD.exec(lines.at(-1) ?? "");
}
