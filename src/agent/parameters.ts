import { createHash } from "node:crypto";

const DEEPEST = 50;

/** One value in a task, however deep. Its `name` is its path joined by dots, such as `headers.authorization`. */
export interface Parameter {
  name: string;
  path: string[];
  value: string | number | boolean | null;
}

/** A task's values in order of name. It takes any value, with cycles, bytes or class instances in it. */
export function parametersOf(task: unknown): Parameter[] {
  const seen = new Map<object, string>();

  function walk(given: unknown, path: string[]): Parameter[] {
    const name = path.join(".") || "task";
    const value = plain(given);
    if (value === null || typeof value !== "object") return [{ name, path, value }];
    const earlier = seen.get(value);
    if (earlier !== undefined || path.length > DEEPEST) return [{ name, path, value: `(as ${earlier})` }];
    seen.set(value, name);
    return entriesOf(value)
      .filter(([, item]) => typeof item !== "function")
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .flatMap(([key, item]) => walk(item, [...path, key]));
  }

  return walk(task, []);
}

/** A copy of `task` with another value at `path`. The caller's own object stays as it is. */
export function withValue<Task>(task: Task, [key, ...rest]: readonly string[], value: unknown): Task {
  if (key === undefined) return value as Task;
  if (task instanceof Headers || task instanceof URLSearchParams) {
    const copy = task instanceof Headers ? new Headers(task) : new URLSearchParams(task);
    copy.set(key, String(value));
    return copy as Task;
  }
  if (task instanceof Map) return new Map(task).set(key, withValue(task.get(key), rest, value)) as Task;
  const record = Object(task) as Record<string, unknown>;
  const blank = Array.isArray(task) ? [] : Object.create(Object.getPrototypeOf(record));
  return Object.assign(blank, record, { [key]: withValue(record[key], rest, value) });
}

function plain(value: unknown): Parameter["value"] | object {
  if (value === undefined || value === null) return null;
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) {
    const bytes = value instanceof ArrayBuffer ? new Uint8Array(value) : (value as Uint8Array);
    return `bytes ${createHash("sha256").update(bytes).digest("hex").slice(0, 32)}`;
  }
  if (value instanceof Date || value instanceof URL) return value.toJSON();
  if (typeof value === "object" || typeof value === "string" || typeof value === "boolean") return value;
  return typeof value === "number" && Number.isFinite(value) ? value : String(value);
}

function entriesOf(value: object): [string, unknown][] {
  if (value instanceof Set) return Object.entries([...value]);
  const isKeyed = value instanceof Map || value instanceof Headers || value instanceof URLSearchParams;
  return isKeyed ? [...value].map(([key, item]) => [String(key), item]) : Object.entries(value);
}
