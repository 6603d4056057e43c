import type { CallToolResult } from "@modelcontextprotocol/server";
import { type Fields, isFields } from "../../core/fields.ts";
import { count } from "../../core/wording.ts";
import type { Operation, Result } from "../../operations/operation.ts";

/** Well under the 10,000 tokens at which hosts start to warn of a result. */
const LONGEST_TEXT = 16_000;
/** Kept free for the lines that close a result, such as its receipt. */
const CLOSING_LINES = 1000;
/** About what a record's ids and numbers add to its frame in the structured form. */
const BESIDE_A_FRAME = 250;
const SHORTEST_CUT = 400;
const MOST_UNQUOTED = 10;

/** These frame and bound their own text, which is of no use in part. */
const WHOLE = new Set(["reflection_prepare"]);

/** `frame` lets no text hold either tag. */
const FRAME = /(<hardwon-data from="[^"\n]*">\n[\s\S]*?\n<\/hardwon-data>)/;
const FRAME_END = "\n</hardwon-data>";

/** Fields whose text Hardwon chose, and which therefore need no frame. */
const OWN_WORDS = /(?:^|_)(?:ids?|receipt|cursor|status|kind|reason|outcome|code)$/;
const ONE_WORD = /^[\w:.+=-]{1,200}$/;

/**
 * Some hosts show a model `content`, and others `structuredContent`. So both hold the same framed and bounded words.
 * The structured form has each record's frame as that record's `text`, the rest as its own `text`, and beside those
 * only ids, states and numbers.
 */
export function toolResult(operation: Operation, result: Result): CallToolResult {
  const warnings = (result.warnings ?? []).map(({ code, message }) => `Warning (${code}): ${message}`);
  const rendered = [operation.render(result), ...warnings].join("\n");
  if (WHOLE.has(operation.name))
    return { content: [{ type: "text", text: rendered }], structuredContent: result };

  const parts = bounded(rendered.split(FRAME));
  const text = parts.join("");
  const fields = Object.entries(result).flatMap(([name, value]) => {
    if (Array.isArray(value)) return [[name, outlineList(name, value, parts)]];
    if (isFields(value)) return [[name, plainFields(value)]];
    return isPlain(name, value) ? [[name, value]] : [];
  });
  const rest = parts
    .map((part) => part.trim())
    .filter(Boolean)
    .join("\n");
  return {
    content: [{ type: "text", text }],
    structuredContent: { ...Object.fromEntries(fields), text: rest },
  };
}

/** The parts that fit, in order. A frame that is cut is closed again, and a last line counts what is missing. */
function bounded(parts: readonly string[]): string[] {
  let [room, missing] = [LONGEST_TEXT, 0];
  const kept = parts.map((part) => {
    const isFrame = FRAME.test(part);
    const fits = part.length <= (isFrame ? room - CLOSING_LINES : room);
    const length = fits ? part.length : room - CLOSING_LINES >= SHORTEST_CUT ? room - CLOSING_LINES : 0;
    room -= length + (isFrame && length > 0 ? BESIDE_A_FRAME : 0);
    missing += part.length - length;
    if (fits || length === 0) return part.slice(0, length);
    const start = isFrame ? part.slice(0, -FRAME_END.length) : part;
    return `${start.slice(0, length).toWellFormed()} [cut]${isFrame ? FRAME_END : "\n"}`;
  });
  if (missing === 0) return kept;
  return [...kept, `\n${count(missing, "more character")} did not fit. Ask for less, or more narrowly.`];
}

/** Moves the frame that names a record out of `parts` and into that record. Of the other items, a few are kept. */
function outlineList(name: string, items: readonly unknown[], parts: string[]): unknown[] {
  let unquoted = 0;
  return items.flatMap((item): unknown[] => {
    const isOfItem = (part: string): boolean =>
      isFields(item) &&
      FRAME.test(part) &&
      part.slice(0, part.indexOf("\n")).split(/[ ",]/).includes(`${item.id}`);
    const at = parts.findIndex(isOfItem);
    if (at >= 0) return [{ ...plainFields(item as Fields), text: parts.splice(at, 1)[0] }];
    if (unquoted++ >= MOST_UNQUOTED) return [];
    return isFields(item) ? [plainFields(item)] : isPlain(name, item) ? [item] : [];
  });
}

function plainFields(record: Fields): Fields {
  return Object.fromEntries(
    Object.entries(record).filter(([name, value]) => value !== null && isPlain(name, value)),
  );
}

function isPlain(name: string, value: unknown): boolean {
  if (typeof value === "string") return OWN_WORDS.test(name) && ONE_WORD.test(value);
  return value === null || typeof value === "number" || typeof value === "boolean";
}
