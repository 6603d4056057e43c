import type { Context } from "../../core/context.ts";
import { estimateTokens } from "../../core/text/tokens.ts";
import { count } from "../../core/wording.ts";

/** The results whose texts fit in `maxTokens` together, best first. None is cut short, and a warning counts the rest. */
export function withinBudget<T extends { id: string; text: string }>(
  context: Context,
  results: T[],
  maxTokens: number,
): T[] {
  const kept: T[] = [];
  const omitted: T[] = [];
  let left = maxTokens;
  for (const result of results) {
    const tokens = estimateTokens(result.text);
    if (tokens > left) {
      omitted.push(result);
      continue;
    }
    kept.push(result);
    left -= tokens;
  }
  if (omitted[0]) {
    context.warn({
      code: "token_budget",
      message: `${count(omitted.length, "result")} did not fit in ${count(maxTokens, "token")}. The best of them is ${omitted[0].id}.`,
    });
  }
  return kept;
}
