import { SHELL_TOOL } from "../../core/records/run.ts";
import { withoutElements } from "../reading/own-words.ts";
import { aborted, exited } from "../reading/result.ts";
import type { Result } from "../reading/run-builder.ts";

const TRAILING_FIELD = /^(Exit Code|Signal|Background PIDs|Process Group PGID): (.*)$/;
const CANCELLED =
  /^(?:\[Operation Cancelled\]|Command was (?:automatically )?cancelled|Tool execution .{0,80}(?:denied|blocked|cancelled)|Tool execution (?:denied|blocked)|Agent execution stopped|User (?:did not allow|denied|cancelled))/;
const IN_BACKGROUND = /^Command (?:is running in|moved to|was moved to) (?:the )?background/;
/** Stands above an output of which only the start and the end were kept. */
const SHORTENED =
  /^(?:Tool o|O)utput (?:was )?too large[\s\S]{0,2000}?\n(?=<untrusted_context|(?:Command|Output): )/;
const UNTRUSTED = /^<untrusted_context\b[^>\n]*>\s*/;

/**
 * Reads a result of Gemini's. It reports a command that failed as a call that succeeded, with an exit code, so a
 * command's result in an unknown form is undefined.
 */
export function geminiResult(tool: string, written: string, status: string | undefined): Result | undefined {
  const text = unwrapped(written);
  if (status === "cancelled" || CANCELLED.test(text) || IN_BACKGROUND.test(text)) return aborted(text);
  const opening =
    tool === SHELL_TOOL && /^(?:Command|Output): /.test(text) && /^(?:Output|Stdout): /m.exec(text);
  if (!opening)
    return tool === SHELL_TOOL && status !== "error" ? undefined : { output: text, ok: status !== "error" };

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

/** Without what Gemini puts around a tool's own text. What a hook said comes last, after the exit code. */
function unwrapped(written: string): string {
  const text = withoutElements(written, ["hook_context"]).replace(SHORTENED, "");
  if (!UNTRUSTED.test(text)) return text;
  const end = text.lastIndexOf("</untrusted_context>");
  return (end === -1 ? text : text.slice(0, end)).replace(UNTRUSTED, "").trimEnd();
}

function trailing(lines: string[]): RegExpExecArray | null {
  return TRAILING_FIELD.exec(lines.at(-1) ?? "");
}
