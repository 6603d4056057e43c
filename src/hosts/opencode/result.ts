import { type Fields, fieldsOf, integerOf, stringOf } from "../../core/fields.ts";
import { SHELL_TOOL } from "../../core/records/run.ts";
import { aborted, exited } from "../reading/result.ts";
import type { Result } from "../reading/run-builder.ts";

const NEVER_FINISHED =
  /^(?:Error: )?(?:The user (?:rejected permission|has specified a rule|dismissed)|Tool execution aborted|Cancelled$)/;
const FEEDBACK = /^(?:Error: )?The user rejected permission .*? with the following feedback: (.*)/s;
/** Follows the output of a command that timed out or was stopped. */
const CUT_SHORT = /\n*<((?:\w+_)?metadata)>\n[^<]*<\/\1>$/;
/** What OpenCode says in place of no output, or above a long one. */
const HOST_NOTE = /^(?:\(no output\)$|\.{3}output truncated\.{3}\s+Full output saved to: .*\n*)/;
const [ADVICE_START, ADVICE_END] = ["\n\n<hook_context>\n", "\n</hook_context>"];

/** Advice as it is added to a result or a prompt. OpenCode stores it with them, so readers take it off again. */
export function framedAdvice(advice: string): string {
  return ADVICE_START + advice.replaceAll("hook_context>", "hook-context>") + ADVICE_END;
}

function withoutAdvice(text: string): string {
  const start = text.endsWith(ADVICE_END) ? text.lastIndexOf(ADVICE_START) : -1;
  return start === -1 ? text : text.slice(0, start);
}

/**
 * Reads the `state` of a call that has ended. A command that failed is `completed` all the same, and only its exit
 * code tells, so a command's result without one is undefined.
 */
export function opencodeResult(
  tool: string,
  { status, output, error, metadata }: Fields,
): Result | undefined {
  const { exit, interrupted } = fieldsOf(metadata);
  if (status === "error") {
    const text = stringOf(error) ?? "";
    return interrupted === true || NEVER_FINISHED.test(text) ? aborted(text) : { output: text, ok: false };
  }
  if (status !== "completed") return undefined;
  const text = withoutAdvice(stringOf(output) ?? "");
  // A call that names no tool, or doesn't fit one, is handed to the tool `invalid`.
  if (tool !== SHELL_TOOL) return { output: text, ok: tool !== "invalid" };
  const printed = text.replace(CUT_SHORT, "").replace(HOST_NOTE, "").trimEnd();
  const code = integerOf(exit);
  if (code !== undefined) return exited(code, printed);
  return exit === null || CUT_SHORT.test(text) ? aborted(printed) : undefined;
}

/** What the person typed on refusing a call. May be empty. */
export function typedAtRefusal(output: string): string {
  return FEEDBACK.exec(output)?.[1] ?? "";
}

/** The text of a message's parts, without those that the host or a plugin added. */
export function typedIn(parts: readonly Fields[]): string {
  return parts
    .flatMap(({ type, text, synthetic, ignored }) =>
      type === "text" && !synthetic && !ignored ? (stringOf(text) ?? []) : [],
    )
    .join("\n");
}
