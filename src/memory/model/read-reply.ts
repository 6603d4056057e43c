import { type ParseError, parse } from "jsonc-parser";
import type { z } from "zod";
import { ModelError, type ModelReply } from "../../core/ports/model.ts";

const THINKING = "(?:think|thinking|thought|reasoning)";
const OPENS_THINKING = new RegExp(`<${THINKING}>`, "iy");
const CLOSES_THINKING = new RegExp(`</${THINKING}>`, "iy");
const STARTS_JSON = /\{\s*(?:["}]|\/\/|$)|\[\s*(?:["{[\]\d]|\/\/|$)/y;
const MOST_FALSE_STARTS = 50;

interface Payload {
  text: string;
  fenced: boolean;
}

interface Answer {
  /** The outermost JSON texts, in order, outside all thinking. */
  payloads: Payload[];
  thought: boolean;
  /** It ends inside a JSON value. */
  unfinished: boolean;
}

/**
 * The JSON that a model meant as its answer, whatever thinking, prose or fences surround it. Part of a
 * cut-off answer never passes for the whole, and a failure never for "nothing found": each throws a ModelError.
 */
export function readReply<Schema extends z.ZodType>(reply: ModelReply, schema: Schema): z.output<Schema> {
  const { payloads, thought, unfinished } = scan(reply.text);
  for (const { text } of unfinished ? [] : payloads.toReversed().sort(byLikelihood)) {
    const errors: ParseError[] = [];
    const value: unknown = parse(escapeBreaks(text), errors, { allowTrailingComma: true });
    const result = errors.length === 0 ? schema.safeParse(value) : undefined;
    if (result?.success) return result.data;
  }

  if (thought && payloads.length === 0 && !unfinished) {
    throw new ModelError(
      "thinking_only",
      "The model thought, but gave no answer.",
      "Raise the model's max_output_tokens, or turn its thinking off through extra_body.",
    );
  }
  if (unfinished || reply.cut_off) {
    throw new ModelError("cut_off", "The model's reply was cut off.", "Raise the model's max_output_tokens.");
  }
  const hint = "Run `hardwon doctor`, which tries the model's settings one by one.";
  if (reply.text.trim() === "") throw new ModelError("empty", "The model's reply was empty.", hint);
  throw new ModelError("unreadable", "The model's reply held no JSON of the shape that was asked for.", hint);
}

/** An aside such as "[1]" or "otherwise I would return []" is unfenced, and shorter than the answer. */
function byLikelihood(a: Payload, b: Payload): number {
  return Number(b.fenced) - Number(a.fenced) || b.text.length - a.text.length;
}

/** Small models put raw line breaks and tabs inside strings. */
function escapeBreaks(json: string): string {
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"/gs, (string) =>
    string.replace(/[\n\r\t]/g, (space) => JSON.stringify(space).slice(1, -1)),
  );
}

/** One pass, so that a tag or a fence inside a JSON string stays text, and JSON inside thinking is never seen. */
function scan(text: string): Answer {
  const answer: Answer = { payloads: [], thought: false, unfinished: false };
  let falseStarts = 0;
  for (let at = 0; at < text.length; at++) {
    if (matchAt(OPENS_THINKING, text, at)) {
      answer.thought = true;
      at = nextClosingTag(text, at) ?? text.length;
    } else if (matchAt(CLOSES_THINKING, text, at)) {
      // Some chat templates write the opening tag themselves, so all before a lone closing tag is thinking.
      answer.thought = true;
      answer.payloads = [];
    } else if (matchAt(STARTS_JSON, text, at)) {
      const end = endOfJson(text, at);
      if (end === undefined) {
        // Broken JSON is harmless in thinking. Anywhere else it is the answer, cut short.
        const closing = nextClosingTag(text, at);
        if (closing === undefined || ++falseStarts > MOST_FALSE_STARTS)
          return { ...answer, unfinished: true };
        at = closing - 1;
      } else {
        const fenced = /```(?:json)?\s*$/i.test(text.slice(Math.max(0, at - 16), at));
        answer.payloads.push({ text: text.slice(at, end + 1), fenced });
        at = end;
      }
    }
  }
  return answer;
}

function matchAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

function nextClosingTag(text: string, from: number): number | undefined {
  for (let at = text.indexOf("</", from); at >= 0; at = text.indexOf("</", at + 1)) {
    if (matchAt(CLOSES_THINKING, text, at)) return at;
  }
  return undefined;
}

/** The index of the bracket that closes the one at `start`. */
function endOfJson(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString && character === "\\") at++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === "<") return undefined;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return at;
  }
  return undefined;
}
