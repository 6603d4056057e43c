/** A JSON object from a file. Hosts change their formats without notice, so no field's type is trusted. */
export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return value !== null && typeof value === "object" && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

/** The objects in a list. */
export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isFields) : [];
}

/** It looks no further down than `levels`, so no value can overflow the stack. */
export function isDeeperThan(levels: number, value: unknown): boolean {
  if (value === null || typeof value !== "object") return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}

/** The first of the values that is a string with something in it. */
export function stringOf(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === "string" && value !== "");
}

export function integerOf(...values: unknown[]): number | undefined {
  return values.find((value): value is number => Number.isSafeInteger(value));
}

/** The text of a message's content: a string, a part or a list of parts. Images and reasoning have none. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(textOf).filter(Boolean).join("\n");
  const { text, type, thought } = fieldsOf(content);
  const hidden = thought === true || /thinking|reasoning/.test(stringOf(type) ?? "");
  return hidden ? "" : (stringOf(text) ?? "");
}

/** A tool's output as text: that of its parts, or else its JSON. */
export function outputOf(content: unknown): string {
  if (content === undefined || content === null) return "";
  const isPart = (part: unknown): boolean =>
    isFields(part) && ("text" in part || /image|audio|document/.test(stringOf(part.type) ?? ""));
  const inParts = typeof content === "string" || [content].flat().every(isPart);
  return inParts ? textOf(content) : JSON.stringify(content);
}

/** The object or list that a string encodes. Anything else, broken JSON included, comes back as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** The first of the values that is a time (ISO 8601, or seconds or milliseconds since 1970), in UTC. */
export function timeOf(...values: unknown[]): string | undefined {
  const time = values.map(millisecondsOf).find((since1970) => since1970 > 0 && since1970 < 1e14);
  return time === undefined ? undefined : new Date(time).toISOString();
}

function millisecondsOf(value: unknown): number {
  if (typeof value === "number") return value < 1e11 ? value * 1000 : value;
  if (typeof value !== "string" || !/^\d{4}-\d\d-\d\d/.test(value)) return Number.NaN;
  // With no zone it is read as UTC, so that every machine reads it alike.
  return Date.parse(/:\d\d(?:\.\d+)?$/.test(value) && !/[+-]\d\d:\d\d$/.test(value) ? `${value}Z` : value);
}
