import { MINUTE } from "../../core/clock.ts";

export type Unit = "year" | "month" | "week" | "day" | "instant";

/** What a clock on the wall shows, and how exactly it was given. Months count from 1. */
export interface WallTime {
  year: number;
  month: number;
  day: number;
  /** Milliseconds since midnight. */
  time: number;
  /** Minutes ahead of UTC. */
  offset: number;
  unit: Unit;
}

export type CalendarDay = Pick<WallTime, "year" | "month" | "day">;

/** Both ends are in UTC and belong to the span. */
export interface Span {
  start: string;
  end: string;
}

export const MONTHS =
  "January February March April May June July August September October November December".split(" ");

/** Why the calendar has no such day, if it has none. */
export function faultOf({ year, month, day }: CalendarDay): string | undefined {
  if (month < 1 || month > 12) return `there is no month ${month}`;
  const days = midnight({ year, month: month + 1, day: 0 }).getUTCDate();
  return day >= 1 && day <= days ? undefined : `${MONTHS[month - 1]} ${year} has ${days} days`;
}

/** The whole year, month, week (from Monday) or day that holds `wall`, in its own zone. */
export function spanOf(wall: WallTime): Span {
  const inUtc = (time: number): string => new Date(time - wall.offset * MINUTE).toISOString();
  if (wall.unit === "instant") {
    const instant = inUtc(midnight(wall).getTime() + wall.time);
    return { start: instant, end: instant };
  }
  const [first, next] = boundsOf(wall);
  return { start: inUtc(midnight(first).getTime()), end: inUtc(midnight(next).getTime() - 1) };
}

function boundsOf({ year, month, day, unit }: WallTime): [CalendarDay, CalendarDay] {
  const on = (month: number, day: number): CalendarDay => ({ year, month, day });
  if (unit === "year") return [on(1, 1), on(13, 1)];
  if (unit === "month") return [on(month, 1), on(month + 1, 1)];
  if (unit === "day") return [on(month, day), on(month, day + 1)];
  const monday = day - daysSinceMonday(on(month, day));
  return [on(month, monday), on(month, monday + 7)];
}

export function daysSinceMonday(day: CalendarDay): number {
  return (midnight(day).getUTCDay() + 6) % 7;
}

/** The wall time at `instant`, in a zone `offset` minutes ahead of UTC. */
export function wallTimeAt(instant: Date, offset: number): WallTime {
  const shifted = new Date(instant.getTime() + offset * MINUTE);
  const day = { year: shifted.getUTCFullYear(), month: shifted.getUTCMonth() + 1, day: shifted.getUTCDate() };
  return { ...day, time: shifted.getTime() - midnight(day).getTime(), offset, unit: "instant" };
}

/** The start of a day in UTC. Days and months out of range roll over. */
export function midnight({ year, month, day }: CalendarDay): Date {
  // Date.UTC would read the years 0 to 99 as 1900 to 1999.
  return new Date(new Date(0).setUTCFullYear(year, month - 1, day));
}
