import type { CheckableCondition, Comparison, Condition } from "./condition.ts";
import type { Scalar } from "./facts.ts";
import { canonicalKey } from "./keys.ts";
import { memoised } from "./memoised.ts";
import { readRange } from "./version-range.ts";

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`;
const KEY = new RegExp(String.raw`^(?:file\.(?:${QUOTED})|${QUOTED}|[^\s=<>!(),"']+)`, "is");
const VALUE = new RegExp(String.raw`^(?:${QUOTED}|[^\s=(),"'][^\s(),"]*)`, "s");
export const NUMBER = /^[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?$/i;

/** Never fails: whatever is not in the grammar is prose, which only a caller can confirm. */
export const parseCondition: (source: string) => Condition = memoised(parse);

function parse(source: string): Condition {
  const text = source.trim();
  const written = KEY.exec(text)?.[0] ?? "";
  const key = canonicalKey(/^file\./i.test(written) ? `file.${unquote(written.slice(5))}` : unquote(written));
  return (key !== "" && parseTest(key, text.slice(written.length).trim())) || { kind: "prose", text };
}

function parseTest(key: string, test: string): CheckableCondition | undefined {
  const operator = /^(?:[<>]=?|==?|in(?=[\s(])|matches(?=\s)|exists$)/i.exec(test)?.[0].toLowerCase();
  if (operator === undefined) return undefined;
  const operand = test.slice(operator.length).trim();
  switch (operator) {
    case "exists":
      return { kind: "exists", key };
    case "matches": {
      const range = unquote(operand).replace(/\s+/g, " ");
      return readRange(range) && { kind: "matches", key, range };
    }
    case "=":
    case "==": {
      const values = parseValues(operand);
      return values?.length === 1 ? { kind: "in", key, values } : undefined;
    }
    case "in": {
      const values = operand.startsWith("(") && operand.endsWith(")") && parseValues(operand.slice(1, -1));
      return values ? { kind: "in", key, values } : undefined;
    }
    default:
      if (!NUMBER.test(operand)) return undefined;
      return { kind: "compare", key, comparison: operator as Comparison, bound: operand };
  }
}

function parseValues(list: string): string[] | undefined {
  const values: string[] = [];
  let rest = list.trim();
  while (true) {
    const value = VALUE.exec(rest)?.[0];
    if (value === undefined) return undefined;
    values.push(unquote(value));
    rest = rest.slice(value.length).trimStart();
    if (rest === "") return values;
    if (!rest.startsWith(",")) return undefined;
    rest = rest.slice(1).trimStart();
  }
}

/** Inside double quotes, a backslash escapes only a quote or a backslash, so Windows paths can be pasted. */
function unquote(word: string): string {
  if (word.length < 2 || word[0] !== word.at(-1)) return word;
  if (word[0] === "'") return word.slice(1, -1).trim();
  if (word[0] !== '"') return word;
  return word
    .slice(1, -1)
    .replace(/\\(["\\])/g, "$1")
    .trim();
}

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
