import { conditionFor } from "../../../conditions/index.ts";
import { decoded, type Fields, fieldsOf, isFields, stringOf } from "../../../core/fields.ts";
import { maskDeep, secrecyOf } from "../../../screening/index.ts";
import { adviceFor, type Item, type Reading, titleOf } from "../reading.ts";

// The file has no one schema. These are the names that implementations give to the same few things.
const PROBLEM = [
  "error",
  "error_message",
  "error_msg",
  "symptom",
  "problem",
  "failure",
  "description",
  "task",
  "query",
];
const CAUSE = ["root_cause", "cause", "reason", "analysis"];
const ADVICE = [
  "content",
  "lesson",
  "fix",
  "solution",
  "insight",
  "advice",
  "method",
  "strategy",
  "correction",
];
const STRATEGY_NAME = ["name", "action", "type", "strategy"];
const PARAMETER = ["param", "param_name", "parameter", "key", "field", "target"];
const MEMORY_ITEM = /^#+ *Memory Item.*$/im;
const DEEPEST = 4;

/** Lessons of a self-correcting agent: an error with its cause and strategy, or a titled piece of reasoning. */
export function readReasoningBank(document: unknown): Reading | undefined {
  const entries = entriesIn(document, 0);
  if (!entries.some(isEntry)) return undefined;
  return {
    format: "reasoning-bank",
    items: entries.map((entry, index) => itemOf(`item ${index + 1}`, entry)),
  };
}

/** Entries may be in a list, in several, in a map by id, or under the task that they were drawn from. */
function entriesIn(value: unknown, depth: number): Fields[] {
  if (depth > DEEPEST) return [];
  if (Array.isArray(value)) {
    const found = value.map((each) => entriesIn(each, depth + 1));
    return found.some((entries) => entries.length > 0)
      ? found.flatMap((entries) => (entries.length > 0 ? entries : [{}]))
      : [];
  }
  if (!isFields(value)) return [];
  if (value.memory_items) return [value.memory_items].flat().flatMap(memoryItems);
  return isEntry(value) ? [value] : Object.values(value).flatMap((each) => entriesIn(each, depth + 1));
}

function memoryItems(item: unknown): Fields[] {
  if (typeof item !== "string") return [fieldsOf(item)];
  return item
    .split(MEMORY_ITEM)
    .filter((text) => /[^\s`]/.test(text))
    .map((text) => {
      const [before, ...parts] = text
        .split(/^#+ *(Title|Description|Content)\b:?/im)
        .map((part) => part.trim());
      const named = parts.flatMap((name, index) =>
        index % 2 === 0 ? [[name.toLowerCase(), parts[index + 1]]] : [],
      );
      return { content: before, ...Object.fromEntries(named) };
    });
}

function isEntry(entry: Fields): boolean {
  const hasAdvice = first(entry, ADVICE) !== undefined || strategyOf(entry) !== undefined;
  return hasAdvice && ["title", "lesson", "context", ...PROBLEM, ...CAUSE].some((name) => name in entry);
}

function itemOf(at: string, entry: Fields): Item {
  const strategy = strategyOf(entry);
  const advice = first(
    entry,
    ADVICE.filter((name) => !strategy || name !== "strategy"),
  );
  if (advice === undefined && !strategy) return { at, skipped: "it has no advice and no strategy" };

  const symptom = first(entry, PROBLEM) ?? stringOf(fieldsOf(entry.error).message, entry.context);
  const root_cause = first(entry, CAUSE);
  const action = strategy && [strategy.name.replaceAll("_", " "), strategy.param].filter(Boolean).join(" ");
  const subject = first(entry, ["task"]) ?? root_cause ?? symptom;
  const title = titleOf(first(entry, ["title"]) ?? [subject, advice ?? action].filter(Boolean).join(": "));
  const lesson = adviceFor(symptom ?? root_cause, advice ?? action ?? "", title);
  const preconditions =
    strategy && conditionsOf(fieldsOf(decoded(entry.context ?? entry.task)), strategy.param);
  return { at, lesson: { ...lesson, root_cause, strategy, preconditions, origin: "model" } };
}

/** Only the strategy's name and the parameter's are kept: the value that goes with them is often a credential. */
function strategyOf({ strategy, ...entry }: Fields): { name: string; param?: string } | undefined {
  const given = isFields(strategy) ? strategy : { ...entry, name: strategy };
  const name = first(given, STRATEGY_NAME);
  if (name === undefined || !/^[a-z][\w-]*$/i.test(name)) return undefined;
  const param = first({ ...fieldsOf(given.params ?? given.details), ...given }, PARAMETER);
  return { name, ...(param && { param }) };
}

/** What was learned about one target must not stop work on another. */
function conditionsOf(task: Fields, replaced: string | undefined): Fields | undefined {
  const facts = Object.entries(task).flatMap(([name, value]) => {
    const identifies =
      /^[\w-]+$/.test(name) && name !== replaced && !secrecyOf(name) && maskDeep(value) === value;
    const isScalar = typeof value === "number" || (typeof value === "string" && /^\S{1,200}$/.test(value));
    return identifies && isScalar ? [[`task.${name.toLowerCase()}`, value] as const] : [];
  });
  if (facts.length === 0) return undefined;
  const must = facts.map(([key, value]) => conditionFor(key, value));
  return { must, must_not: [], typical_env: Object.fromEntries(facts) };
}

function first(fields: Fields, names: readonly string[]): string | undefined {
  return stringOf(...names.map((name) => stringOf(fields[name])?.trim()));
}
