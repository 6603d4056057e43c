import { HOUR, MINUTE, SECOND } from "../../core/clock.ts";
import {
  type CalendarDay,
  daysSinceMonday,
  faultOf,
  MONTHS,
  midnight,
  type WallTime,
  wallTimeAt,
} from "./calendar.ts";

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
