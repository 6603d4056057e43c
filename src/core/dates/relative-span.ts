import { daysSinceMonday, type Span, spanOf, type WallTime } from "./calendar.ts";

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
export const RELATIVE_PHRASE = anyOf([
  ...Object.keys(NAMED_DAYS),
  `${anyOf(Object.keys(DIRECTIONS))} ${anyOf(["weekend", "week", "month", "year", ...WEEKDAYS, "tues", "fri"])}`,
  `${anyOf(["\\d{1,3}", ...NUMBERS, ...Object.keys(ROUGH_AMOUNTS)])} (?:day|week|month|year)s? ago`,
]);

/**
 * The days that a phrase such as "last week" means when it is said `today`. These are most of the dates in
 * everyday text, and are worked out here because chrono takes longer to load than a thousand writes take.
 */
export function relativeSpan(phrase: string, today: WallTime): Span | undefined {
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
