import { MINUTE } from "../clock.ts";
import { type Span, spanOf, wallTimeAt } from "./calendar.ts";
import type { WrittenDate } from "./read-date.ts";
import { readDigits } from "./read-digits.ts";
import { MONTH_NAME, readWords } from "./read-words.ts";
import { RELATIVE_PHRASE, relativeSpan } from "./relative-span.ts";

export interface MentionedDate extends Span {
  /** The words, as written. */
  text: string;
  /** The first day of the span, on the calendar of the reference's own zone. */
  date: string;
}

const MOST_DATES = 20;
const YEAR = "(?:19|20)\\d\\d";
const DAY = "\\d\\d?(?:st|nd|rd|th)?";

/** Only words that surely name a date. "In 30 days" and "on Fridays" are rules more often than dates. */
const PHRASE = new RegExp(
  `(?<![\\w/.-])(?:${[
    RELATIVE_PHRASE,
    `${DAY}(?: of)? ${MONTH_NAME}(?:,? ${YEAR})?`,
    `${MONTH_NAME}\\.? ${DAY}(?:,? ${YEAR})?`,
    `${MONTH_NAME},? ${YEAR}`,
    `(?:in|since|during) (?:${YEAR}|${MONTH_NAME}(?!,? \\d))`,
    `${YEAR}[-/]\\d\\d?[-/]\\d\\d?|\\d\\d?/\\d\\d?/${YEAR}`,
  ].join("|")})(?![\\w/-]|[.:]\\d)`,
  "gi",
);

/** Every phrase has one of these in it, and they are far cheaper to look for. */
const CLUE = new RegExp(`\\d|day|night|tomorrow|\\b(?:last|next|this|ago|${MONTH_NAME})\\b`, "i");

/**
 * The dates that `text` names, in order. "Yesterday" is the day before `reference`, in the reference's own
 * zone (UTC for a `Date` or a stored time). Words that could mean two days are left out.
 */
export async function datesIn(
  text: string,
  reference: Date | string | Pick<WrittenDate, "iso" | "offset_minutes">,
): Promise<MentionedDate[]> {
  if (!CLUE.test(text)) return [];
  const zoned = typeof reference === "object" && "iso" in reference;
  const instant = new Date(zoned ? reference.iso : reference);
  const offset = zoned ? reference.offset_minutes : 0;

  const found: MentionedDate[] = [];
  for (const phrase of [...new Set(text.match(PHRASE))].slice(0, MOST_DATES)) {
    const span =
      relativeSpan(phrase, wallTimeAt(instant, offset)) ?? (await namedSpan(phrase, instant, offset));
    if (!span) continue;
    const date = new Date(Date.parse(span.start) + offset * MINUTE).toISOString().slice(0, 10);
    found.push({ ...span, text: phrase, date });
  }
  return found;
}

async function namedSpan(phrase: string, instant: Date, offset: number): Promise<Span | undefined> {
  // "These 2 may differ" holds no date.
  if (/\b(?:may|march|mar|dec)\b/.test(phrase) && !/\d{4}|\d[a-z]/.test(phrase)) return undefined;
  const words = phrase.replace(/^(?:in|since|during) /i, "");
  const reading = readDigits(words) ?? (await readWords(words, instant, offset));
  return reading && !("fault" in reading) ? spanOf({ ...reading, offset }) : undefined;
}
