import { type CheckableCondition, type Comparison, type Truth, truthOf } from "./condition.ts";
import { type Fact, isAbsent, type Scalar, valuesOf } from "./facts.ts";
import { isVersionKey, JAVA } from "./keys.ts";
import { NUMBER } from "./parse.ts";
import { normaliseRemote } from "./project-aliases.ts";
import { inModernJava } from "./version.ts";
import { versionMatches } from "./version-range.ts";

const COMPARISONS: Record<Comparison, (actual: number, bound: number) => boolean> = {
  "<": (actual, bound) => actual < bound,
  "<=": (actual, bound) => actual <= bound,
  ">": (actual, bound) => actual > bound,
  ">=": (actual, bound) => actual >= bound,
};

/** The truth of `condition` given the fact at its key. A list passes when any of its values does. */
export function evaluate(condition: CheckableCondition, fact: Fact): Truth {
  if (fact === undefined) return "unknown";
  const absent = isAbsent(condition.key, fact);
  if (condition.kind === "exists") return truthOf(!absent);
  if (absent && condition.kind !== "in") return "false";
  const truths = valuesOf(fact).map((value) => evaluateValue(condition, value));
  if (truths.includes("true")) return "true";
  return truths.includes("unknown") ? "unknown" : "false";
}

/** The form in which two values of `key` are the same: no surrounding spaces, and no case but in a path. */
export function comparable(key: string, value: Scalar): string {
  const text = spelled(key, value);
  if (/^(?:\.{1,2}|~)?\//.test(text)) return text;
  return (key === "project" && normaliseRemote(text)) || text.toLowerCase();
}

function spelled(key: string, value: Scalar): string {
  const text = String(value).trim();
  return key === JAVA ? inModernJava(text) : text;
}

function evaluateValue(condition: Exclude<CheckableCondition, { kind: "exists" }>, actual: Scalar): Truth {
  const text = spelled(condition.key, actual);
  switch (condition.kind) {
    case "in":
      return truthOf(condition.values.some((value) => equals(condition.key, actual, value)));
    case "matches":
      return versionMatches(text, spelled(condition.key, condition.range));
    case "compare": {
      const { key, comparison, bound } = condition;
      // Python 3.9 is below 3.10, which no comparison of numbers would say.
      if (isVersionKey(key)) return versionMatches(text, comparison + spelled(key, bound));
      return NUMBER.test(text) ? truthOf(COMPARISONS[comparison](Number(text), Number(bound))) : "unknown";
    }
  }
}

function equals(key: string, actual: Scalar, wanted: string): boolean {
  if (typeof actual === "number" && !isVersionKey(key) && NUMBER.test(wanted))
    return actual === Number(wanted);
  return comparable(key, actual) === comparable(key, wanted);
}
