import { classifyError, readCall, roleOf } from "../../calls/index.ts";
import { decoded, fieldsOf, integerOf, outputOf } from "../../core/fields.ts";
import { normaliseCall, SHELL_TOOL, type ToolCall } from "../../core/records/run.ts";
import { aborted, exited, plainResult } from "../reading/result.ts";
import type { Result } from "../reading/run-builder.ts";

const HEADING =
  /^((?:(?:Exit code|Wall time|Total output lines|Chunk ID|Original token count|Process |Script )[^\n]*\n){1,8})Output:\n?/;
const NEVER_FINISHED =
  /^(?:(?:exec command |patch )?rejected (?:by|due)|aborted\b|command timed out|approval policy is|(?:Command|Tool call) blocked by|This action was rejected|Wall time: [^\n]*\naborted)|^[^\n]{0,80}Rejected\(/;
const HOST_FAILURE =
  /^(?:apply_patch verification failed|failed to parse function arguments|unsupported (?:custom tool )?call|execution error|failed in sandbox|\w+ failed\b|tool call error|err: )/;

/** A result of Codex's, and the number of its process if that has not ended yet. */
export type CodexResult = Result & { running?: string };

/** Hooks and scripts often get a command's output with no exit code. The output decides then. */
export function judgedByOutput({ tool, input }: ToolCall, written: unknown): CodexResult {
  const call = normaliseCall(tool, input);
  const result = codexResult(call.tool, written);
  if (call.tool !== SHELL_TOOL || result.exit_code !== undefined || result.aborted) return result;
  const onlyLooks = readCall(call).every((invocation) => roleOf(invocation) !== "runs");
  return { ...result, ok: result.ok && (onlyLooks || classifyError(result.output).known().length === 0) };
}

export function codexResult(tool: string, written: unknown): CodexResult {
  const wrapper = fieldsOf(decoded(written));
  const wrappedCode = integerOf(fieldsOf(wrapper.metadata).exit_code);
  const wrapped = wrappedCode !== undefined || ("content" in wrapper && "success" in wrapper);
  const text = outputOf(wrapped ? (wrapper.output ?? wrapper.content) : written);

  const [heading = "", lines = ""] = HEADING.exec(text) ?? [];
  const output = text.slice(heading.length);
  const running = /^Process running with session ID (\d+)/m.exec(lines)?.[1];
  const code = wrappedCode ?? /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(lines)?.[1];
  if (running !== undefined) return { output, ok: true, aborted: true, running };
  if (Number(code) !== 0 && NEVER_FINISHED.test(output)) return aborted(output);
  if (code !== undefined) return exited(Number(code), output);
  const failed = wrapper.success === false || HOST_FAILURE.test(output) || lines.includes("Script failed");
  return plainResult(tool, output, failed);
}
