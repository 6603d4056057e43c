import { MINUTE } from "../../core/clock.ts";
import { daysSinceMonday, type Span, spanOf, type WallTime, wallTimeAt } from "./calendar.ts";
import { MONTH_NAME, readDigits, readWords, type WrittenDate } from "./read-date.ts";

const NAMED_DAYS: Record<string, number> = {
  "day before yesterday": -2,
  yesterday: -1,
  "last night": -1,
  today: 0,
  tonight: 0,
  "this morning": 0,
  "this afternoon": 0,
  "this evening": 0,
  tomorrow: 1,
  "day after tomorrow": 2,
};
const DIRECTIONS: Record<string, number> = { last: -1, "this past": -1, this: 0, next: 1 };
const NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const ROUGH_AMOUNTS: Record<string, number> = { a: 1, "a couple of": 2, "a few": 3 };
const WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split(" ");

const anyOf = (words: string[]): string => `(?:${words.join("|")})`;

/** Matches every phrase that `relativeSpan` resolves. */
const RELATIVE_PHRASE = anyOf([
  ...Object.keys(NAMED_DAYS),
  `${anyOf(Object.keys(DIRECTIONS))} ${anyOf(["weekend", "week", "month", "year", ...WEEKDAYS, "tues", "fri"])}`,
  `${anyOf(["\\d{1,3}", ...NUMBERS, ...Object.keys(ROUGH_AMOUNTS)])} (?:day|week|month|year)s? ago`,
]);

/**
 * The days that a phrase such as "last week" means when it is said `today`. These are most of the dates in
 * everyday text, and are worked out here because chrono takes longer to load than a thousand writes take.
 */
function relativeSpan(phrase: string, today: WallTime): Span | undefined {
  const words = phrase.toLowerCase();
  const days = NAMED_DAYS[words];
  if (days !== undefined) return shifted(today, "day", days);

  const [, amount, unit] = /^(.+) (day|week|month|year)s? ago$/.exec(words) ?? [];
  if (amount && unit) {
    return shifted(today, unit, -(ROUGH_AMOUNTS[amount] ?? (NUMBERS.indexOf(amount) + 1 || Number(amount))));
  }

  const [, lead = "", period = ""] = /^(.+) (\w+)$/.exec(words) ?? [];
  const direction = DIRECTIONS[lead];
  if (direction === undefined) return undefined;
  const monday = 7 * direction - daysSinceMonday(today);
  if (period === "weekend") {
    return { start: shifted(today, "day", monday + 5).start, end: shifted(today, "day", monday + 6).end };
  }
  const weekday = WEEKDAYS.findIndex((name) => name.startsWith(period));
  if (weekday < 0) return shifted(today, period, direction);
  // "Last Monday" is the latest one that has passed, even in this week.
  return shifted(
    today,
    "day",
    monday + weekday + (direction < 0 && weekday < daysSinceMonday(today) ? 7 : 0),
  );
}

function shifted(today: WallTime, unit: string, amount: number): Span {
  if (unit === "year") return spanOf({ ...today, unit, year: today.year + amount });
  if (unit === "month") return spanOf({ ...today, unit, month: today.month + amount });
  if (unit === "week") return spanOf({ ...today, unit, day: today.day + 7 * amount });
  return spanOf({ ...today, unit: "day", day: today.day + amount });
}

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
