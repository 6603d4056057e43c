import { visit } from "jsonc-parser";
import { messageOf } from "../../../core/errors.ts";
import { invalidAt } from "./decode-lines.ts";

/** The most text that is parsed or held at once. */
export const LARGEST_VALUE = 128 * 1024 * 1024;
export const TOO_LARGE = "one JSON value of more than 128 MB; save it as JSON Lines or split it";
export const CUT_OFF = "the JSON is cut off";
export const INVALID = "not valid JSON";
const NOT_TEXT = "has bytes that are not valid text; save the file as UTF-8";

export type JsonRecord =
  | { value: unknown; line: number; length: number }
  | { broken: string; line: number }
  /** The values since the last such mark were the items of one list. */
  | { endOfList: true };

/** Cuts text, as it arrives, into JSON values. Its lines end in `\n`. */
export interface Splitter {
  push(text: string): Iterable<JsonRecord>;
  end(): Iterable<JsonRecord>;
}

/** A string, a comment, a trailing comma, or a number that Python writes and JSON lacks. */
const STRING_OR_LIBERTY =
  /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|,(?=\s*[}\]])|-?\b(?:NaN|Infinity)\b/g;

/** Parses the text that starts on `line`. The parser's own message is not passed on: it quotes the text. */
export function parseRecord(text: string, line: number): JsonRecord {
  const invalid = invalidAt(text);
  if (invalid !== -1) return { broken: NOT_TEXT, line: line + lineBreaksIn(text.slice(0, invalid)) };
  try {
    return { value: JSON.parse(text), line, length: text.length };
  } catch {
    return parseMended(text, line);
  }
}

export function lineBreaksIn(text: string): number {
  return text.split("\n").length - 1;
}

/** The text without what people and Python add to JSON. Its lines stay where they are. */
export function mendJson(text: string): string {
  return text.replace(STRING_OR_LIBERTY, (found) => {
    if (found.startsWith('"')) return found;
    return /^[/,]/.test(found) ? found.replace(/[^\n]+/g, " ") : "null";
  });
}

function parseMended(written: string, line: number): JsonRecord {
  let text = written;
  try {
    text = mendJson(written);
    return { value: JSON.parse(text), line, length: text.length };
  } catch (error) {
    const message = messageOf(error);
    const position = Number(/at position (\d+)/.exec(message)?.[1] ?? 0);
    const cutOff = message.startsWith("Unexpected end") || position >= text.trimEnd().length;
    return { broken: cutOff ? CUT_OFF : INVALID, line: line + linesBeforeFault(text) };
  }
}

function linesBeforeFault(text: string): number {
  if (!text.includes("\n")) return 0;
  let lines = 0;
  try {
    visit(text, {
      onError(_code, _offset, _length, line) {
        lines = line;
        throw new RangeError("The first fault is found.");
      },
    });
  } catch (error) {
    // A visit ends early only by a throw: that one, or the stack's own when the text is nested too deeply.
    if (!(error instanceof RangeError)) throw error;
  }
  return lines;
}
