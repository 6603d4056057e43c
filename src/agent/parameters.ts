import { createHash } from "node:crypto";
import { unescape as decode } from "node:querystring";
import { fieldName, secrecyOf } from "../screening/index.ts";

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

/** A copy of `task` with another value at `path`. The caller's own object stays as it is. */
export function withValue<Task>(task: Task, path: readonly string[], value: unknown): Task {
  const [key, ...rest] = path;
  if (key === undefined) return value as Task;
  return withEntry(task, key, (old) => withValue(old, rest, value)) as Task;
}

function withEntry(holder: unknown, key: string, change: (old?: unknown) => unknown): unknown {
  if (typeof holder === "string")
    return withUrlParts(holder, new Set([key]), encodeURIComponent(`${change()}`));
  if (holder instanceof URL) return new URL(`${withEntry(holder.href, key, change)}`);
  if (holder instanceof Map) return new Map(holder).set(key, change(holder.get(key)));
  if (holder instanceof Request) {
    return key === "url"
      ? new Request(`${change(holder.url)}`, holder.clone())
      : new Request(holder.clone(), { [key]: change(Reflect.get(holder, key)) });
  }
  if (holder instanceof Headers || holder instanceof URLSearchParams || holder instanceof FormData) {
    const copy = new (holder.constructor as typeof FormData)();
    for (const [name, item] of holder) copy.append(name, item);
    copy.set(key, `${change(holder.get(key))}`);
    return copy;
  }
  const record = Object(holder) as Record<string, unknown>;
  const blank = Array.isArray(holder) ? [] : Object.create(Object.getPrototypeOf(record));
  return Object.assign(blank, record, { [key]: change(record[key]) });
}

// `URL` would refuse a relative address and rewrite the others, and a task must stay as its author wrote it.
const PASSWORD = /(?<=^[a-z][\w+.:-]{0,40}:\/\/[^:/@]{0,200}:)[^/?#]+(?=@)/i;
const QUERY_FIELD = /(?<=[?&])([\w.%[\]-]{1,100})=([^&#]+)/g;

/** The password and the query's fields in a text that is a URL, and nothing for any other text. */
function urlParts(text: string): { key: string; value: string }[] {
  if (/\s/.test(text)) return [];
  const [password] = PASSWORD.exec(text) ?? [];
  const fields = text.includes("?") ? [...text.matchAll(QUERY_FIELD)] : [];
  return [
    ...(password === undefined ? [] : [{ key: "password", value: decode(password) }]),
    ...fields.map(([, key = "", value = ""]) => ({ key, value: decode(value) })),
  ];
}

/** The URL with `written`, as it is, in the place of these parts. */
export function withUrlParts(url: string, keys: ReadonlySet<string | undefined>, written: string): string {
  const signed = keys.has("password") ? url.replace(PASSWORD, () => written) : url;
  return signed.replace(QUERY_FIELD, (field, key) => (keys.has(key) ? `${key}=${written}` : field));
}

const DEEPEST = 50;

type Scalar = string | number | boolean | null;
type PlainData = Scalar | undefined | PlainData[] | { [key: string]: PlainData };

/** A JSON-like copy of any value, with cycles, bytes or class instances in it. Functions are left out. */
export function plainData(root: unknown): PlainData {
  const seen = new Map<object, string>();

  /** Getters and `toJSON` are the caller's code, and one that throws must not stop the work. */
  function copy(given: unknown, path: string[]): PlainData {
    try {
      return copyOrThrow(given, path);
    } catch {
      return "(unreadable)";
    }
  }

  function copyOrThrow(given: unknown, path: string[]): PlainData {
    const value = simplified(given, path.at(-1) ?? "");
    if (value === null || typeof value !== "object") return value;
    const earlier = seen.get(value);
    if (earlier !== undefined || path.length > DEEPEST) return `(as ${earlier})`;
    seen.set(value, path.join(".") || "task");
    if (Array.isArray(value) || value instanceof Set) {
      return Array.from(value, (item, index) => copy(item, [...path, `${index}`]));
    }
    const entries = entriesOf(value).filter(([, item]) => typeof item !== "function");
    return Object.fromEntries(entries.map(([key, item]) => [key, copy(item, [...path, key])]));
  }

  return copy(root, []);
}

function simplified(given: unknown, key: string): Scalar | undefined | object {
  if (ArrayBuffer.isView(given))
    return ofBytes(Buffer.from(given.buffer, given.byteOffset, given.byteLength), key);
  if (given instanceof ArrayBuffer) return ofBytes(Buffer.from(given), key);
  if (given instanceof RegExp) return String(given);
  const value = typeof Object(given).toJSON === "function" ? Object(given).toJSON() : given;
  if (["undefined", "object", "string", "boolean"].includes(typeof value)) return value;
  return Number.isFinite(value) ? value : String(value);
}

/** A secret is kept as text, so that it can be found in an error that echoes it. */
function ofBytes(bytes: Buffer, key: string): string {
  if (secrecyOf(key)) return bytes.toString();
  return `bytes ${createHash("sha256").update(bytes).digest("hex").slice(0, 32)}`;
}

function entriesOf(value: object): [string, unknown][] {
  if (value instanceof Map || value instanceof Headers) {
    return [...value].map(([key, item]) => [String(key), item]);
  }
  if (value instanceof URLSearchParams || value instanceof FormData) {
    return [...new Set(value.keys())].map((key) => {
      const items = value.getAll(key);
      return [key, items.length === 1 ? items[0] : items];
    });
  }
  const own = Object.entries(value);
  return own.length > 0 ? own : hiddenEntriesOf(value);
}

/** Without these, all requests, all files and all instances of a class with private fields would look the same. */
function hiddenEntriesOf(value: object): [string, unknown][] {
  const read = (keys: string[]): [string, unknown][] => keys.map((key) => [key, Reflect.get(value, key)]);
  if (value instanceof Request) return read(["method", "url", "headers"]);
  if (value instanceof Blob) return read(["name", "type", "size"]);
  // The getters of the platform's other objects, such as streams and signals, show only passing state.
  if (Symbol.toStringTag in value) return [];
  const members = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(value) ?? {}));
  const getters = members.flatMap(([key, { get }]) => (get ? key : []));
  return read(getters).filter(([, item]) => typeof item !== "object");
}
