import type { Fields } from "../../core/fields.ts";
import type { RunOutcome } from "../../core/records/run.ts";

/** The fields that a harness reports its verdict in. An exit status such as "submitted" is the agent's own claim. */
export const VERDICT_FIELDS = [
  "outcome",
  "resolved",
  "is_resolved",
  "verdict",
  "success",
  "succeeded",
  "passed",
  "reward",
];

const WORDS: [RunOutcome, RegExp][] = [
  [
    "succeeded",
    /^(?:succeeded|success(?:ful)?|resolved|solved|pass(?:ed)?|true|yes|y|t|ok|wahr|vrai|verdadero)$/,
  ],
  ["failed", /^(?:fail(?:ed|ure)?|un(?:re)?solved|not_resolved|error|false|no|n|f|falsch|faux|falso)$/],
  ["rolled_back", /^rolled_back$/],
  ["reverted", /^reverted$/],
  ["unknown", /^(?:unknown|none|null|n\/?a|nan|)$/],
];

export function outcomeIn(fields: Fields, names: readonly string[] = VERDICT_FIELDS): RunOutcome | undefined {
  const outcomes = names.map((name) => outcomeOf(fields[name])).filter((outcome) => outcome !== undefined);
  // An empty cell under one name doesn't hide the verdict under another.
  return outcomes.find((outcome) => outcome !== "unknown") ?? outcomes[0];
}

/** Reads a verdict as a word, a truth value or a reward. Partial credit is a failure. */
export function outcomeOf(verdict: unknown): RunOutcome | undefined {
  if (!["string", "number", "boolean"].includes(typeof verdict)) return undefined;
  const word = String(verdict).trim().toLowerCase();
  if (/^-?\d+(?:[.,]\d+)?(?:e[+-]?\d+)?$/.test(word))
    return Number(word.replace(",", ".")) >= 1 ? "succeeded" : "failed";
  return WORDS.find(([, words]) => words.test(word.replace(/[ -]/g, "_")))?.[0];
}
