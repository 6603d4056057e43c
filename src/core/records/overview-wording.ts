import { count, percent } from "../wording.ts";
import type { Overview, Trouble } from "./overview.ts";

// The words for an overview that the terminal and the console share. They are apart from its schema, since the console
// must not load zod.

export const ANSWER_NAMES: Record<Trouble["answer"], string> = {
  lesson: "lesson",
  precedent: "precedent",
  waiting: "lesson waits",
  held: "fix is held",
  off: "precedents off",
  dead_end: "dead end",
  none: "no answer",
};

/** Whether an agent that meets it is told how to get past it. */
export function isAnswered({ answer }: Pick<Trouble, "answer">): boolean {
  return answer === "lesson" || answer === "precedent";
}

/** Its error, after its tool's name for it unless the error has that. */
export function troubleName({ code, error }: Pick<Trouble, "code" | "error">): string {
  return code === null || error.includes(code) ? error : `${code}: ${error}`;
}

export function costOf({ failed_calls, repeated_calls }: Overview): string {
  if (failed_calls === 0) return "No call failed.";
  const failed = `${count(failed_calls, "call")} failed`;
  return repeated_calls === 0
    ? `${failed}, and no error came back in a later session.`
    : `${failed}, ${repeated_calls.toLocaleString("en-US")} of them (${percent(repeated_calls / failed_calls)}) on an error that an earlier session had met.`;
}

/** A project that is known only by a commit's or a folder's hash is not called by it. */
export function projectTitle(name: string | null): string {
  if (name === null) return "Sessions in no project";
  if (/^gemini-[\da-f]{6,}$/.test(name)) return "A Gemini project whose folder is not on record";
  return /^[\da-f]{40,}$/.test(name) ? "A repository whose folder is not on record" : name;
}
