import { createHash } from "node:crypto";
import { secrecyOf } from "../screening/index.ts";

const DEEPEST = 50;

export type Scalar = string | number | boolean | null;
export type PlainData = Scalar | undefined | PlainData[] | { [key: string]: PlainData };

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
