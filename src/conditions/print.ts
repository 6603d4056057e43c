import type { Condition } from "./condition.ts";
import type { Scalar } from "./facts.ts";
import { canonicalKey } from "./keys.ts";

/** The text that `parseCondition` reads back as the same condition. */
export function printCondition(condition: Condition): string {
  if (condition.kind === "prose") return condition.text;
  const key = /[\s=<>!(),"']/.test(condition.key) ? quote(condition.key) : condition.key;
  switch (condition.kind) {
    case "exists":
      return `${key} exists`;
    case "matches":
      return `${key} matches ${condition.range}`;
    case "compare":
      return `${key} ${condition.comparison} ${condition.bound}`;
    case "in": {
      const values = condition.values.map(printValue);
      return values.length === 1 ? `${key} = ${values[0]}` : `${key} in (${values.join(", ")})`;
    }
  }
}

/**
 * The condition that `key` has this value, or one of these, quoted as need be. For `null` or no values it is
 * `KEY exists`, which belongs in `must_not`.
 */
export function conditionFor(key: string, value: Scalar | Scalar[] | null): string {
  const values = [value ?? []].flat().map((item) => String(item).trim());
  if (values.length === 0) return printCondition({ kind: "exists", key: canonicalKey(key) });
  return printCondition({ kind: "in", key: canonicalKey(key), values });
}

function printValue(value: string): string {
  return /^[^\s=(),"']+$/.test(value) ? value : quote(value);
}

function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}
