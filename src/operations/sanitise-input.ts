import { cleanText } from "../core/clean-text.ts";
import { HardwonError, tooLarge } from "../core/errors.ts";
import { fieldName, maskField, maskSecrets } from "../screening/index.ts";

/** The most that one call may bring. They stop accidents, and lie far above a long session's transcript. */
export const INPUT_LIMITS = {
  depth: 100,
  values: 5_000_000,
  textCharacters: 64_000_000,
  totalCharacters: 256_000_000,
} as const;

const UNITS: Record<keyof typeof INPUT_LIMITS, string> = {
  depth: "levels of nesting",
  values: "values in one call",
  textCharacters: "characters in one text",
  totalCharacters: "characters in one call",
};

/** Top-level fields that say whose or where. Masking them could turn two users, or two folders, into one. */
const IDENTIFIER = /^(?:id|\w+_id|idempotency_key|receipt|content_hash|cwd|paths|outcomes)$/;

interface Walk {
  mask: boolean;
  path: (string | number)[];
  ancestors: object[];
  values: number;
  characters: number;
}

/**
 * A copy of an operation's input that is fit to store: plain JSON data, cleaned, and with secrets masked
 * unless `mask` is off. Throws `invalid_input` or `too_large`, naming the field.
 */
export function sanitiseInput(
  input: Record<string, unknown>,
  { mask }: { mask: boolean },
): Record<string, unknown> {
  return copyRecord(input, { mask, path: [], ancestors: [input], values: 0, characters: 0 });
}

function copy(value: unknown, name: string, walk: Walk): unknown {
  if (++walk.values > INPUT_LIMITS.values) throw pastLimit(walk, "values", walk.values);
  if (value === null || value === undefined) return null;
  if (typeof value === "boolean") return value;
  if (typeof value === "object") return copyObject(value, name, walk);
  if (typeof value !== "string" && typeof value !== "number") throw notData(walk, `is a ${typeof value}`);
  if (typeof value === "number" && !Number.isFinite(value)) throw notData(walk, `is ${value}`);
  const cleaned = typeof value === "string" ? copyText(value, walk) : value;
  return masks(walk) ? maskField(name, cleaned) : cleaned;
}

function copyText(text: string, walk: Walk): string {
  const { textCharacters, totalCharacters } = INPUT_LIMITS;
  walk.characters += text.length;
  if (text.length > textCharacters) throw pastLimit(walk, "textCharacters", text.length);
  if (walk.characters > totalCharacters) throw pastLimit(walk, "totalCharacters", walk.characters);
  return cleanText(text);
}

function copyObject(value: object, name: string, walk: Walk): unknown {
  if (value instanceof Date && Number.isNaN(value.getTime())) throw notData(walk, "is an invalid date");
  if (ArrayBuffer.isView(value)) throw notData(walk, "is binary data");
  if (walk.ancestors.includes(value)) throw notData(walk, "contains itself");
  if (walk.ancestors.length > INPUT_LIMITS.depth) throw pastLimit(walk, "depth", walk.ancestors.length);

  walk.ancestors.push(value);
  const copied = copyContents(value, name, walk);
  walk.ancestors.pop();
  return copied;
}

function copyContents(value: object, name: string, walk: Walk): unknown {
  if (Array.isArray(value) && value.length > INPUT_LIMITS.values) {
    throw pastLimit(walk, "values", value.length);
  }
  if (Array.isArray(value) || value instanceof Set) {
    return Array.from(value, (item, index) => copyAt(index, item, name, walk));
  }
  if ("toJSON" in value && typeof value.toJSON === "function") return copy(value.toJSON(), name, walk);
  if (value instanceof Map) return copyRecord(Object.fromEntries(value), walk);
  if (value instanceof Error) return copyRecord({ ...value, name: value.name, message: value.message }, walk);
  if (value instanceof Promise) throw notData(walk, "is a promise that was not awaited");
  return copyRecord(value as Record<string, unknown>, walk);
}

/** `__proto__` is dropped, since any later merge of the record would turn it into a prototype. */
function copyRecord(record: Record<string, unknown>, walk: Walk): Record<string, unknown> {
  const copied: Record<string, unknown> = {};
  for (const [given, value] of Object.entries(record)) {
    const cleaned = copyText(given, walk);
    if (value === undefined || cleaned === "__proto__") continue;
    const key = unusedKey(copied, walk.mask ? maskSecrets(cleaned) : cleaned, walk);
    copied[key] = copyAt(key, value, fieldName(record, cleaned), walk);
  }
  return copied;
}

/** Two keys can become one by cleaning or masking, and neither value may be lost. */
function unusedKey(record: object, key: string, walk: Walk): string {
  return Object.hasOwn(record, key) ? `${key} (${walk.values})` : key;
}

function copyAt(step: string | number, value: unknown, name: string, walk: Walk): unknown {
  walk.path.push(step);
  const copied = copy(value, name, walk);
  walk.path.pop();
  return copied;
}

function masks({ mask, path }: Walk): boolean {
  const atTop = path.length === 1 || (path.length === 2 && typeof path[1] === "number");
  return mask && !(atTop && IDENTIFIER.test(String(path[0])));
}

function notData(walk: Walk, problem: string): HardwonError {
  return new HardwonError(
    "invalid_input",
    `${fieldAt(walk.path)} ${problem}, which can't be stored.`,
    "Pass JSON data: text, finite numbers, booleans, null, dates, lists and objects.",
  );
}

function pastLimit(walk: Walk, name: keyof typeof INPUT_LIMITS, size: number): HardwonError {
  const partial = name !== "textCharacters";
  return tooLarge({ field: fieldAt(walk.path), limit: INPUT_LIMITS[name], unit: UNITS[name], size, partial });
}

const MOST_STEPS = 6;
const LONGEST_KEY = 60;

/** A place in a call's input, such as `messages[2].content`, short enough for a message. */
export function fieldAt(path: readonly PropertyKey[]): string {
  const steps = path
    .slice(0, MOST_STEPS)
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step).slice(0, LONGEST_KEY)}`));
  return steps.join("").slice(1) + (path.length > steps.length ? "…" : "") || "The input";
}
