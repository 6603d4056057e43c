import { type ParseError, parse } from "jsonc-parser";
import { messageOf } from "../../../core/errors.ts";

/** The most text that is parsed or held at once: one line, one document, or one item of a top-level list. */
export const LARGEST_VALUE = 128 * 1024 * 1024;
export const TOO_LARGE = "one JSON value of more than 128 MB; save it as JSON Lines or split it";

export type JsonRecord =
  | { value: unknown; line: number; length: number }
  | { broken: string; line: number }
  /** The values since the last such mark were the items of one list. */
  | { endOfList: true };

/** Cuts text, as it arrives, into JSON values. */
export interface Splitter {
  push(text: string): Iterable<JsonRecord>;
  end(): Iterable<JsonRecord>;
}

/** Parses the text that starts on `line`. The parser's own message is not passed on: it quotes the text. */
export function parseRecord(text: string, line: number): JsonRecord {
  try {
    return { value: JSON.parse(text), line, length: text.length };
  } catch (error) {
    const message = messageOf(error);
    const position = Number(/at position (\d+)/.exec(message)?.[1] ?? 0);
    const cutOff = message.startsWith("Unexpected end") || position >= text.trimEnd().length;
    return { broken: cutOff ? "the JSON is cut off" : "not valid JSON", line: line + linesBeforeFault(text) };
  }
}

function linesBeforeFault(text: string): number {
  if (!text.includes("\n")) return 0;
  const faults: ParseError[] = [];
  parse(text, faults, { disallowComments: true });
  return text.slice(0, faults[0]?.offset ?? 0).split("\n").length - 1;
}
