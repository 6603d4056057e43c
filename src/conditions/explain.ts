import type { ClauseResult } from "./check-preconditions.ts";
import { type Fact, valuesOf } from "./facts.ts";
import { parseCondition } from "./parse.ts";

type Explicable = Pick<ClauseResult, "part" | "condition" | "actual"> & { reason?: string | undefined };

/** Why a clause holds or blocks, and what to supply when it is unknown: "needs os = linux, but os is macos". */
export function explainClause({ part, condition, actual, reason }: Explicable): string {
  const parsed = parseCondition(condition);
  const stated = parsed.kind === "prose" ? `"${condition}"` : condition;
  const holds = reason === undefined;
  const demand = part === "must" ? `needs ${stated}` : `is ${holds ? "not " : ""}ruled out by ${stated}`;
  if (parsed.kind === "prose") {
    if (reason === "unknown") return `${demand}, which code can't check: answer it through confirm`;
    return `${demand}, which the caller ${actual ? "confirmed" : "denied"}`;
  }
  const { key } = parsed;
  if (reason === "unknown") {
    const state = actual === null ? "is unknown" : `is ${describeFact(actual)}, which doesn't settle it`;
    return `${demand}, and ${key} ${state}: supply it in environment`;
  }
  const link = { must: holds ? "and" : "but", must_not: holds ? "since" : "and" }[part];
  return `${demand}, ${link} ${key} is ${describeFact(actual)}`;
}

export function describeFact(fact: Fact): string {
  if (fact === undefined) return "unknown";
  return valuesOf(fact).join(", ") || "absent";
}
