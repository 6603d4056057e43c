import pg from "pg";

// PostgreSQL's text can't hold NUL. It is stored as U+0001 twice, and U+0001 itself with U+0002 after it,
// which keeps every text distinct and in its order.
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: see above
const TO_ESCAPE = /[\x00\x01]/g;
const ESCAPED = /\x01[\x01\x02]/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: see above

export function toParameter(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(toParameter);
  if (typeof value !== "string") return value;
  return value.replace(TO_ESCAPE, (found) => (found === "\x00" ? "\x01\x01" : "\x01\x02"));
}

function readText(stored: string): string {
  return stored.replace(ESCAPED, (found) => (found === "\x01\x01" ? "\x00" : "\x01"));
}

/** Reads values as SQLite's driver would. The parsers that pg shares with the rest of the process are left alone. */
export function valueParsers(): pg.CustomTypesConfig {
  const parsers = new pg.TypeOverrides();
  parsers.setTypeParser(pg.types.builtins.INT8, Number);
  parsers.setTypeParser(pg.types.builtins.NUMERIC, Number);
  parsers.setTypeParser(pg.types.builtins.TEXT, readText);
  return parsers;
}
