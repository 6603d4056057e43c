import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { decoded } from "../../transcripts/json/fields.ts";
import { type Item, lineBreaksIn } from "../reading.ts";

const OPENING = /^\s*(?:\/\/.*\s*){0,50}(?:\{\s*["'}/]|\[\s*(?:[{["\]/]|$))/;
/** Python writes NaN and Infinity, which JSON lacks. Strings are matched only to be passed over. */
const STRING_OR_NOT_A_NUMBER = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|-?\b(?:NaN|Infinity)\b/g;

export function looksLikeJson(text: string): boolean {
  return OPENING.test(text.slice(0, 4096));
}

/** A JSON document, with comments and trailing commas or not, or JSON Lines as a list. `faults` names what was unreadable. */
export function readJson(saved: string): { value?: unknown; faults: Item[] } {
  const text = saved.replace(STRING_OR_NOT_A_NUMBER, (found) => (found.startsWith('"') ? found : "null"));
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (!error) return { value, faults: [] };

  const lines = text.split("\n").map((line, index) => ({ at: `line ${index + 1}`, value: decoded(line) }));
  const records = lines.filter((line) => typeof line.value !== "string");
  const broken = lines.filter((line) => typeof line.value === "string" && line.value.trim() !== "");
  if (records.length > 0 && records.length >= broken.length) {
    const faults = broken.map(({ at }) => ({ at, skipped: "it is not valid JSON" }));
    return { value: records.map((line) => line.value), faults };
  }
  const at = `line ${lineBreaksIn(text.slice(0, error.offset)) + 1}`;
  return { faults: [{ at, skipped: `the file is not valid JSON (${printParseErrorCode(error.error)})` }] };
}
