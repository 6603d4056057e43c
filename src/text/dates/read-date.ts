import type { ParsedComponents } from "chrono-node";
import { HOUR, MINUTE, SECOND } from "../../core/clock.ts";
import { HardwonError } from "../../core/errors.ts";
import { excerpt } from "../../core/wording.ts";
import {
  type CalendarDay,
  daysSinceMonday,
  faultOf,
  MONTHS,
  midnight,
  spanOf,
  type Unit,
  type WallTime,
  wallTimeAt,
} from "./calendar.ts";

export interface WrittenDate {
  /** In UTC. For a day, a week, a month or a year, its first instant. */
  iso: string;
  /** Its last instant, which is `iso` itself when a time of day was given. */
  end: string;
  /** How far ahead of UTC the zone that it was written in is. */
  offset_minutes: number;
  /** No time of day was given. */
  day_only: boolean;
}

const LONGEST_DATE = 120;
const THREE_NUMBERS = /(?<![\d:.])\d{1,4}([-/.])\d\d?\1\d{1,4}(?![\d:])/;

/**
 * Reads a date as people write it. One that names no zone is in UTC, whatever the machine's zone.
 * Throws `invalid_input`, naming `field` and the cause, for one that is ambiguous, impossible or unreadable.
 */
export async function readDate(field: string, text: string | number, now: Date): Promise<WrittenDate> {
  const written = String(text).replace(/\s+/g, " ").trim();
  const reading = written.length > LONGEST_DATE ? undefined : await read(written, now);
  if (!reading) throw refusal(field, written, "it can't be read as one date");
  if ("fault" in reading) throw refusal(field, written, reading.fault);
  const { start, end } = spanOf(reading);
  // Stored times are compared as text, which works only while every year has four digits.
  if (!/^\d{4}-/.test(start) || !/^\d{4}-/.test(end))
    throw refusal(field, written, "its year is out of range");
  return { iso: start, end, offset_minutes: reading.offset, day_only: reading.unit !== "instant" };
}

async function read(written: string, now: Date): Promise<Reading | undefined> {
  const inDigits = readDigits(written);
  if (inDigits) return inDigits;

  // Among words, chrono would take 03/04/2025 for March without a doubt, so the day is settled first.
  const numbers = THREE_NUMBERS.exec(written)?.[0];
  const day = numbers === undefined ? undefined : readDigits(numbers);
  if (day && "fault" in day) return day;
  if (numbers && day) return readWords(written.replace(numbers, spanOf(day).start.slice(0, 10)), now, 0);
  if (/(?<!\d)\d\d?\/\d\d?(?!\d)/.test(written))
    return { fault: "it is ambiguous without a year or a month's name" };
  return readWords(written, now, 0);
}

function refusal(field: string, written: string, cause: string): HardwonError {
  return new HardwonError(
    "invalid_input",
    `Invalid ${field} "${excerpt(written, LONGEST_DATE)}": ${cause}.`,
    'Write it as 2025-04-03, 2025-04-03T14:30:00+02:00 or "3 April 2025".',
  );
}

/** A date, or why the text can't be one. */
export type Reading = WallTime | { fault: string };

const EPOCH = /^(\d{9,19})(\.\d+)?$/;
const YEAR = /^\d{4}$/;
const MONTH = /^(?:(?<year>\d{4})[-/.](?<month>\d\d?)|(?<monthFirst>\d\d?)[-/.](?<yearLast>\d{4}))$/;
const WEEK = /^(\d{4})-?W(\d\d)(?:-?([1-7]))?$/i;
const ORDINAL = /^(\d{4})-(\d{3})$/;
const COMPACT_DAY = /^(\d{4})(\d\d)(\d\d)(?!\d)/;
const DAY = /^(\d{1,4})[-/.年] ?(\d\d?)[-/.月] ?(\d{1,4})日?(?!\d)/;
const BETWEEN = /^,? ?(?:\(\p{L}{1,9}\))?(?:T|_| ?at | ?)/iu;
const TIME = /^(\d\d?)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)? ?(?:([ap])\.?m\.?)?/i;
const ZONE = /^ ?(?:Z|UTC?|GMT)? ?(?:([+−-])(\d\d?)(?::?(\d\d))?)?(?:\[[\w/+-]+\])?$/i;

/** Reads a date that is written in digits. Anything else is undefined. */
export function readDigits(text: string): Reading | undefined {
  return readEpoch(text) ?? readPeriod(text) ?? readDayAndTime(text);
}

/** The number of digits tells seconds from milliseconds, microseconds and nanoseconds. */
function readEpoch(text: string): Reading | undefined {
  const digits = EPOCH.exec(text)?.[1]?.length;
  if (digits === undefined) return undefined;
  if (digits === 14) return readDayAndTime(`${text.slice(0, 8)}T${text.slice(8)}`);
  const thousands = Math.floor((digits - 9) / 3);
  return wallTimeAt(new Date(Math.round((Number(text) * SECOND) / 1000 ** thousands)), 0);
}

function readPeriod(text: string): Reading | undefined {
  const start = { month: 1, day: 1, time: 0, offset: 0 };
  if (YEAR.test(text)) return { ...start, year: Number(text), unit: "year" };

  const { year, yearLast, month, monthFirst } = MONTH.exec(text)?.groups ?? {};
  if (year ?? yearLast) {
    const wall = { ...start, year: Number(year ?? yearLast), month: Number(month ?? monthFirst) };
    const fault = faultOf(wall);
    return fault ? { fault } : { ...wall, unit: "month" };
  }

  const week = WEEK.exec(text);
  if (week) {
    // Week 1 holds 4 January, and a week belongs to the year of its Thursday.
    const year = Number(week[1]);
    const monday = 4 - daysSinceMonday({ year, month: 1, day: 4 }) + 7 * (Number(week[2]) - 1);
    if (dayOfYear(year, monday + 3).year !== year) return { fault: `${year} has no week ${week[2]}` };
    return { ...dayOfYear(year, monday + Number(week[3] ?? 1) - 1), unit: week[3] ? "day" : "week" };
  }

  const ordinal = ORDINAL.exec(text);
  if (!ordinal) return undefined;
  const day = dayOfYear(Number(ordinal[1]), Number(ordinal[2]));
  return day.year === Number(ordinal[1]) ? day : { fault: `${ordinal[1]} has no day ${ordinal[2]}` };
}

function dayOfYear(year: number, day: number): WallTime {
  return { ...wallTimeAt(midnight({ year, month: 1, day }), 0), unit: "day" };
}

function readDayAndTime(text: string): Reading | undefined {
  const match = COMPACT_DAY.exec(text) ?? DAY.exec(text);
  if (!match) return undefined;
  const day = chooseDay(match.slice(1));
  if ("fault" in day) return day;
  const clock = readClock(text.slice(match[0].length).replace(BETWEEN, ""));
  return clock && ("fault" in clock ? clock : { ...day, ...clock });
}

/** Tries each order in which people write three numbers. Exactly one day may come of it. */
function chooseDay([first = "", second = "", third = ""]: string[]): CalendarDay | { fault: string } {
  const orders = [
    ...(first.length > 2 ? [] : [dayOf(third, second, first), dayOf(third, first, second)]),
    ...(third.length > 2 || first.length < 2 ? [] : [dayOf(first, second, third)]),
  ];
  const real = new Map(
    orders
      .filter((day) => !faultOf(day))
      .map((day) => [`${day.day} ${MONTHS[day.month - 1]} ${day.year}`, day]),
  );
  if (real.size > 1) return { fault: `it is ambiguous, and could mean ${[...real.keys()].join(" or ")}` };
  const nearest = orders.find(({ month }) => month >= 1 && month <= 12) ?? orders[0];
  return [...real.values()][0] ?? { fault: (nearest && faultOf(nearest)) ?? "it has no day in it" };
}

function dayOf(year: string, month: string, day: string): CalendarDay {
  const century = year.length > 2 ? 0 : Number(year) < 70 ? 2000 : 1900;
  return { year: century + Number(year), month: Number(month), day: Number(day) };
}

function readClock(text: string): Omit<WallTime, keyof CalendarDay> | { fault: string } | undefined {
  const [written = "", hours = "0", minutes = "0", seconds = "0", fraction = "", half] =
    TIME.exec(text) ?? [];
  const zone = ZONE.exec(text.slice(written.length));
  if (!zone) return undefined;
  const [, sign = "+", zoneHours = "0", zoneMinutes = "0"] = zone;
  if (Number(zoneHours) > 14 || Number(zoneMinutes) > 59) return { fault: "there is no such time zone" };
  const ahead = Number(zoneHours) * 60 + Number(zoneMinutes);

  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  const time =
    hour * HOUR +
    Number(minutes) * MINUTE +
    Number(seconds) * SECOND +
    Number(fraction.padEnd(3, "0").slice(0, 3));
  // ISO 8601 allows 24:00 and a leap second.
  if (time > 24 * HOUR || Number(minutes) > 59 || Number(seconds) > 60 || (half && Number(hours) > 12)) {
    return { fault: `there is no time ${written.trim()}` };
  }
  return { time, offset: sign === "+" ? ahead : 0 - ahead, unit: written ? "instant" : "day" };
}

export const MONTH_NAME =
  "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";

const DAY_OF_MONTH = "(?<![\\d:])(\\d\\d?)(?:st|nd|rd|th)?(?![\\d:])";
const DAY_THEN_MONTH = new RegExp(`${DAY_OF_MONTH}(?: of)?[ -](${MONTH_NAME})\\b`, "i");
const MONTH_THEN_DAY = new RegExp(`\\b(${MONTH_NAME})\\.? ${DAY_OF_MONTH}`, "i");
const YEAR_AFTER_TIME = /^(.*\d) (\d\d:\d\d:\d\d)( [A-Z]{3,4})? (\d{4})\b/;
const RELATIVE_PERIOD = /\b(?:(?:last|next|this) (year|month|week)\b|(year|month|week)s? ago)/i;
const CLOCK_FREE =
  /^(?:just )?now$|(?:\b|\d)(?:h|hour|hr|minute|min|second|sec)s?(?: ago| later| from now|$)/i;

let chrono: Promise<typeof import("chrono-node/en")> | undefined;

/**
 * Reads a whole text as one date in English words, as seen from `instant` in a zone `offset` minutes ahead
 * of UTC. If any of the text is left over, it is undefined: half a date would be a wrong date.
 */
export async function readWords(text: string, instant: Date, offset: number): Promise<Reading | undefined> {
  const fault = impossibleDay(text, instant);
  if (fault) return { fault };

  chrono ??= import("chrono-node/en");
  const plain = plainly(text);
  const reference = standInFor(wallTimeAt(instant, offset), plain);
  const [result] = (await chrono).casual.parse(plain, reference);
  if (!result || result.end) return undefined;
  if (!/^(?:[\s,.]|\b(?:on|at|in|the)\b)*$/i.test(plain.replace(result.text, " "))) return undefined;
  // "Two hours ago" is a distance from an instant, and has nothing to do with any clock on a wall.
  if (CLOCK_FREE.test(plain)) {
    return wallTimeAt(
      new Date(instant.getTime() + result.start.date().getTime() - reference.getTime()),
      offset,
    );
  }
  return wallTimeOf(result.start, unitOf(plain, result.start), offset);
}

/**
 * Chrono does its sums in the machine's zone. It is given a local date on which no sum meets a change of
 * the clocks, and from which a month back is never the 31st of February.
 */
function standInFor({ year, month, day }: WallTime, text: string): Date {
  if (CLOCK_FREE.test(text)) return new Date(2001, 0, 15, 12);
  return new Date(year, month - 1, /\b(?:month|year)s?\b/i.test(text) ? Math.min(day, 28) : day, 12);
}

/** Rewrites what `Date.toString`, git and `date` print, and a few idioms, into forms that chrono knows. */
function plainly(text: string): string {
  return text
    .replace(/ ?\([\p{L} ]{1,60}\)/gu, "")
    .replace(YEAR_AFTER_TIME, "$1 $4 $2$3")
    .replace(/^(?:the )?day before yesterday/i, "2 days ago")
    .replace(/^(?:the )?day after tomorrow/i, "in 2 days")
    .replace(/^last night$/i, "yesterday")
    .replace(/^this past /i, "last ");
}

/** Chrono would read "30 February 2025" as February 2025, and say nothing. */
function impossibleDay(text: string, instant: Date): string | undefined {
  const [day, name] =
    DAY_THEN_MONTH.exec(text)?.slice(1) ?? MONTH_THEN_DAY.exec(text)?.slice(1).reverse() ?? [];
  if (!day || !name) return undefined;
  const month = MONTHS.findIndex((known) => known.toLowerCase().startsWith(name.toLowerCase())) + 1;
  const year = /(?<![+\d]|:\d\d ?-)\d{4}(?!\d)/.exec(text)?.[0] ?? instant.getUTCFullYear();
  return faultOf({ year: Number(year), month, day: Number(day) });
}

function unitOf(text: string, parts: ParsedComponents): Unit {
  if (parts.isCertain("hour")) return "instant";
  const period = RELATIVE_PERIOD.exec(text);
  if (period && !parts.isCertain("weekday")) return (period[1] ?? period[2] ?? "").toLowerCase() as Unit;
  return parts.isCertain("month") && !parts.isCertain("day") ? "month" : "day";
}

/** Built from the parts, since chrono's own `date()` falls back on the machine's zone. */
function wallTimeOf(parts: ParsedComponents, unit: Unit, offset: number): WallTime {
  const part = (name: Parameters<ParsedComponents["get"]>[0]): number => parts.get(name) ?? 0;
  return {
    year: part("year"),
    month: part("month"),
    day: part("day"),
    time: part("hour") * HOUR + part("minute") * MINUTE + part("second") * SECOND + part("millisecond"),
    offset: unit === "instant" && parts.isCertain("timezoneOffset") ? part("timezoneOffset") : offset,
    unit,
  };
}
