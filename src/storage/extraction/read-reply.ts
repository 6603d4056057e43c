import { type ParseError, parse } from "jsonc-parser";
import type { z } from "zod";
import { ModelError, type ModelReply } from "../../core/ports/model.ts";

const THINKING = "(?:think|thinking|thought|reasoning)";
const OPENS_THINKING = new RegExp(`<${THINKING}>`, "iy");
const CLOSES_THINKING = new RegExp(`</${THINKING}>`, "gi");
const STARTS_JSON = /\{\s*(?:["}]|\/\/|$)|\[\s*(?:["{[\]\d]|\/\/|$)/y;
const MOST_FALSE_STARTS = 50;

interface Answer {
  /** The outermost JSON texts, in order, outside all thinking. */
  payloads: string[];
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
  // The longest first: an aside such as "[1]" or "I would return [] otherwise" is shorter than the answer.
  for (const payload of unfinished ? [] : payloads.toReversed().toSorted((a, b) => b.length - a.length)) {
    const errors: ParseError[] = [];
    const value: unknown = parse(payload.replace(/[\n\t]/g, keepComments(payload)), errors, {
      allowTrailingComma: true,
    });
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

/** Small models break lines inside strings. A line break can become a space unless it may end a comment. */
function keepComments(payload: string): (space: string) => string {
  const commented = /(?<!:)\/\//.test(payload);
  return (space) => (commented ? space : " ");
}

/** One pass, so that a tag or a fence inside a JSON string stays text, and JSON inside thinking is never seen. */
function scan(text: string): Answer {
  const answer: Answer = { payloads: [], thought: false, unfinished: false };
  let falseStarts = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === "<") {
      const closing =
        matchAt(OPENS_THINKING, text, at) || text[at + 1] === "/" ? closingTag(text, at) : undefined;
      const opens = matchAt(OPENS_THINKING, text, at);
      // Some chat templates write the opening tag themselves, so all before a lone closing tag is thinking.
      if (!opens && closing?.index === at) Object.assign(answer, { payloads: [], thought: true });
      if (opens) [answer.thought, at] = [true, closing ? closing.index + 1 : text.length];
    } else if (matchAt(STARTS_JSON, text, at)) {
      const end = endOfJson(text, at);
      if (end !== undefined) {
        answer.payloads.push(text.slice(at, end + 1));
        at = end;
        continue;
      }
      const closing = closingTag(text, at);
      if (!closing || ++falseStarts > MOST_FALSE_STARTS) return { ...answer, unfinished: true };
      at = closing.index - 1;
    }
  }
  return answer;
}

function matchAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

function closingTag(text: string, from: number): RegExpExecArray | undefined {
  CLOSES_THINKING.lastIndex = from;
  return CLOSES_THINKING.exec(text) ?? undefined;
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
