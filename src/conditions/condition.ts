export type Comparison = "<" | "<=" | ">" | ">=";

/** A condition that code can check. `KEY = VALUE` is `in` with one value. */
export type CheckableCondition =
  | { kind: "in"; key: string; values: string[] }
  | { kind: "matches"; key: string; range: string }
  // The bound stays text, since 3.10 and 3.1 are different versions.
  | { kind: "compare"; key: string; comparison: Comparison; bound: string }
  | { kind: "exists"; key: string };

export type Condition = CheckableCondition | { kind: "prose"; text: string };

export type Truth = "true" | "false" | "unknown";

export const GRAMMAR =
  "KEY = VALUE | KEY in (VALUE, …) | KEY matches SEMVER_RANGE | KEY (<|<=|>|>=) NUMBER | KEY exists";

export function truthOf(holds: boolean): Truth {
  return holds ? "true" : "false";
}
