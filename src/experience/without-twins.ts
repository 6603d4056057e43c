import { canonicalJson } from "../core/digest.ts";
import type { Reached } from "./reach.ts";

/**
 * Leaves out a shared lesson that says what one of the project's own already says, as it does in the projects that it
 * was widened from. An own lesson that is kept from the session stands in for nothing.
 */
export function withoutTwins<R extends Reached>(applying: readonly R[]): R[] {
  const own = new Set(
    applying.filter(({ lesson, arm }) => lesson.project_id !== null && arm === "shown").map(adviceIn),
  );
  return applying.filter((each) => each.lesson.project_id !== null || !own.has(adviceIn(each)));
}

/** A learned lesson's wording follows its examples, so it is known by its error and its remedies. */
function adviceIn({ lesson }: Reached): string {
  const { kind, trigger, title, steps, body, strategy } = lesson;
  const isLearnedFix = trigger?.signatures.length && trigger.remedies?.length;
  return canonicalJson(
    isLearnedFix
      ? [kind, trigger.signatures, trigger.remedies]
      : [kind, title, steps ?? [], body ?? "", strategy ?? null],
  );
}
