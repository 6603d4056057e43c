import { fieldsOf, integerOf, stringOf, textOf } from "../../core/fields.ts";
import { aborted, exited } from "./result.ts";
import type { Result } from "./run-builder.ts";

/** Text, calls and results, and what is left out on purpose: reasoning, attachments and the API's bookkeeping. */
const KNOWN_BLOCK =
  /text$|tool_(?:use|result|call|reference)$|^function_call$|thinking|reasoning|image|audio|video|file|document|^(?:refusal|fallback|compaction|container_upload|search_result)$/;

/** Whether the readers know this type of a part of a message's content. */
export function isKnownBlock(type: unknown): boolean {
  return typeof type !== "string" || KNOWN_BLOCK.test(type);
}

/** The result of a tool that Anthropic's servers ran, if it tells how the call ended. Such blocks have no error flag. */
export function serverResult(content: unknown): Result | undefined {
  const { type, stdout, stderr, return_code, error_code, error_message } = fieldsOf(content);
  const code = integerOf(return_code);
  if (code !== undefined) return exited(code, textOf([stdout, stderr]));
  if (!stringOf(type)?.endsWith("_error")) return undefined;
  const output = textOf([error_code, error_message]);
  return /^(?:unavailable|too_many_requests|\w+_exceeded|container_expired)/.test(output)
    ? aborted(output)
    : { output, ok: false };
}
