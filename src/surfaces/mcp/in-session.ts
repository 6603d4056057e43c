import type { Operation } from "../../operations/operation.ts";

/** Where `session_id` says whose call it is. Elsewhere it is a filter, which a default would only narrow. */
const OF_THE_SESSION = new Set([
  "retain",
  "session_summarize",
  "playbook_recall",
  "playbook_save",
  "action_check",
  "code_change_record",
]);

/** A model doesn't know its session's id, and the retry breaker and summaries need one, so its connection stands in. */
export function inSession(
  operation: Operation,
  input: Record<string, unknown>,
  session: string | undefined,
): Record<string, unknown> {
  return OF_THE_SESSION.has(operation.name) ? { ...input, session_id: input.session_id ?? session } : input;
}
