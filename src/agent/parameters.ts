import { fieldName, secrecyOf } from "../screening/index.ts";
import { type PlainData, plainData, type Scalar } from "./plain-data.ts";
import { urlParts } from "./url-parts.ts";

/** One value in a task, however deep. Its `name` is its path joined by dots, such as `headers.authorization`. */
export interface Parameter {
  name: string;
  path: string[];
  value: Scalar;
  /** What a neighbour calls it, as in `{ name: "X-Api-Key", value }` and `["--token", value]`. */
  label?: string | undefined;
}

type Holder = Extract<PlainData, object>;

/** A task's values in order of name. */
export function parametersOf(task: unknown): Parameter[] {
  function walk(value: PlainData = null, path: string[] = [], label?: string): Parameter[] {
    if (value === null || typeof value !== "object")
      return [{ name: path.join(".") || "task", path, value, label }];
    return Object.entries(value)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .flatMap(([key, item]) => walk(item, [...path, key], labelIn(value, path, key)));
  }

  return walk(plainData(task));
}

/** The password and the query's values of a parameter that is a URL, as parameters beneath it. */
export function partsOf({ path, value }: Parameter): Parameter[] {
  return urlParts(`${value}`).map((part) => {
    const within = [...path, part.key];
    return { name: within.join("."), path: within, value: part.value };
  });
}

function labelIn(holder: Holder, path: readonly string[], key: string): string | undefined {
  const ifSecret = (label: unknown): string | undefined =>
    typeof label === "string" && secrecyOf(label) ? label : undefined;
  if (!Array.isArray(holder)) {
    if (key === "key" && "value" in holder && ifSecret(holder.key)) return "name";
    const label = fieldName(holder, key);
    return label === key ? undefined : ifSecret(label);
  }
  const before = holder[Number(key) - 1];
  const isPairInList = holder.length === 2 && /^\d+$/.test(path.at(-1) ?? "");
  const followsFlag = isFlag(before) && !isFlag(holder[Number(key)]);
  return isPairInList || followsFlag ? ifSecret(before) : undefined;
}

function isFlag(word: PlainData): boolean {
  return typeof word === "string" && /^--?[\w-]+$/.test(word);
}
