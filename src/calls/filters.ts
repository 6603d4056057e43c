import type { ToolCall } from "../core/records/run.ts";
import type { Invocation } from "./invocation.ts";
import { readCall } from "./read-call.ts";
import { roleOf } from "./roles.ts";

const FILTER = /^(?:[ef]?grep|rg|findstr|head|tail|sed|awk|cut|wc|jq|sort|uniq|tee|cat)$/;
const DROPS_NOTHING = /^(?:sort|uniq|tee|cat)$/;

/** The programs through which a command's output went, and which may have left lines out. */
export function filtersOf(call: ToolCall): Invocation[] {
  const filters: Invocation[] = [];
  let isFed = false;
  for (const one of readCall(call)) {
    const isFilter: boolean = isFed && FILTER.test(one.program);
    if (isFilter && !DROPS_NOTHING.test(one.program)) filters.push(one);
    isFed = one.hidden && (isFilter || roleOf(one) === "runs");
  }
  return filters;
}

/** Whether a filter picks lines by their place, as `head` and `tail` do, and not by their text. */
export function cutsShort({ program }: Invocation): boolean {
  return program === "head" || program === "tail";
}
