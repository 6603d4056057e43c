import type { Success } from "../../core/records/case.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import { fits } from "../calls/patterns.ts";
import { invocationOf, unaided } from "./evidence.ts";
import type { TopicEvidence } from "./topic-evidence.ts";

/**
 * The times since its last failure that a call which the lesson speaks against has worked. For a playbook,
 * a success that followed its steps, or came in a session that first had to fix the error, is no recovery.
 */
export function recoveries(
  { kind, trigger }: LessonContent,
  { failures, successes }: TopicEvidence,
): Success[] {
  const last = failures.at(-1);
  if (!trigger || !last) return [];
  const troubled = new Set(failures.map(({ session_id }) => session_id));
  const unforced =
    kind === "taboo"
      ? successes
      : unaided(successes, trigger.preparations ?? []).filter(({ session_id }) => !troubled.has(session_id));
  return unforced.filter(
    (success) =>
      (success.run_id === last.run_id ? success.position > last.position : success.at >= last.at) &&
      trigger.calls.some((pattern) => fits(pattern, invocationOf(success))),
  );
}
