import { MINUTE } from "../clock.ts";
import { daysSinceMonday, type Span, spanOf, type WallTime, wallTimeAt } from "./calendar.ts";
import type { WrittenDate } from "./read-date.ts";
import { readDigits } from "./read-digits.ts";
import { MONTH_NAME, readWords } from "./read-words.ts";

export interface MentionedDate extends Span {
  /** The words, as written. */
  text: string;
  /** The first day of the span, on the calendar of the reference's own zone. */
  date: string;
}

const MOST_DATES = 20;
const YEAR = "(?:19|20)\\d\\d";
const DAY = "\\d\\d?(?:st|nd|rd|th)?";
const AMOUNT =
  "(?:\\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|a few|a couple of)";
const WEEKDAY = "(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?";

/** Only words that surely name a date. "In 30 days" and "on Fridays" are rules more often than dates. */
const PHRASE = new RegExp(
  `(?<![\\w/.-])(?:${[
    "(?:the )?day (?:before yesterday|after tomorrow)",
    "yesterday|today|tonight|tomorrow|last night|this (?:morning|afternoon|evening)",
    `(?:last|next|this(?: past)?) (?:weekend|week|month|year|${WEEKDAY})`,
    `${AMOUNT} (?:day|week|month|year)s? ago`,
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
    const mention = await mentionOf(phrase, instant, offset);
    if (mention) found.push({ ...mention });
  }
  return found;
}

const MOST_REMEMBERED = 2000;
const remembered = new Map<string, MentionedDate | undefined>();

/** A phrase means the same all day long, and chrono takes longer over one than the rest of a write does. */
async function mentionOf(phrase: string, instant: Date, offset: number): Promise<MentionedDate | undefined> {
  const { year, month, day } = wallTimeAt(instant, offset);
  const key = [phrase, year, month, day, offset].join();
  if (remembered.has(key)) return remembered.get(key);
  const span = await resolve(phrase, instant, offset);
  const dateOf = ({ start }: Span): string =>
    new Date(Date.parse(start) + offset * MINUTE).toISOString().slice(0, 10);
  const mention = span && { ...span, text: phrase, date: dateOf(span) };
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(key, mention);
  return mention;
}

async function resolve(phrase: string, instant: Date, offset: number): Promise<Span | undefined> {
  // "The 2 may differ" and "this sun" hold no date.
  if (/\b(?:may|march|mar|dec|sat|sun|wed)\b/.test(phrase) && !/\d{4}|\d[a-z]/.test(phrase)) return undefined;
  if (/weekend$/i.test(phrase)) return weekend(phrase, wallTimeAt(instant, offset));
  const words = phrase.replace(/^(?:in|since|during) /i, "");
  const reading = readDigits(words) ?? (await readWords(words, instant, offset));
  return reading && !("fault" in reading) ? spanOf({ ...reading, offset }) : undefined;
}

function weekend(phrase: string, today: WallTime): Span {
  const weeks = /^next/i.test(phrase) ? 1 : /^last|past/i.test(phrase) ? -1 : 0;
  const saturday = today.day - daysSinceMonday(today) + 5 + 7 * weeks;
  const spanOn = (day: number): Span => spanOf({ ...today, day, unit: "day" });
  return { start: spanOn(saturday).start, end: spanOn(saturday + 1).end };
}
