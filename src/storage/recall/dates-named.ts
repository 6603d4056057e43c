import { DAY } from "../../core/clock.ts";
import { datesIn } from "../../core/dates/dates-in.ts";
import type { Entry, Period } from "../../core/ports/search-records.ts";

/** People tell of a thing in the days after it. */
const TELLING_DELAY = 3 * DAY;
const COUNTED_FROM_TODAY = /day|night|morrow|last|next|this|ago|\d{4}/i;

export interface DatesNamed {
  /** The words that name them. */
  words: string;
  /** The entries that were observed on those dates or mention them. */
  slots: number[];
}

/** The dates that a query names, if any memory has to do with them. */
export async function datesNamed(
  query: string,
  entries: readonly Entry[],
  today: Date,
): Promise<DatesNamed | undefined> {
  const named = await countingFrom(today, query, entries);
  const last = entries.at(-1);
  if (!named || named.slots.length > 0) return named;
  if (!last || COUNTED_FROM_TODAY.test(named.words)) return undefined;
  // "In June", asked of a history that ended years ago, is a June of that history.
  const inHistory = await countingFrom(new Date(last.observed), query, entries);
  return inHistory?.slots.length ? inHistory : undefined;
}

async function countingFrom(
  day: Date,
  query: string,
  entries: readonly Entry[],
): Promise<DatesNamed | undefined> {
  const dates = await datesIn(query, day);
  if (dates.length === 0) return undefined;
  const periods = dates.map(({ start, end }) => ({ start: Date.parse(start), end: Date.parse(end) }));
  const slots: number[] = [];
  for (const entry of entries) if (fallsIn(entry, periods)) slots.push(entry.slot);
  return { words: dates.map((date) => date.text).join(", "), slots };
}

function fallsIn({ observed, mentioned }: Entry, periods: Period[]): boolean {
  for (const { start, end } of periods) {
    const delay = end - start < DAY ? DAY : TELLING_DELAY;
    if (observed >= start && observed <= end + delay) return true;
    if (mentioned !== null && mentioned.start <= end && mentioned.end >= start) return true;
  }
  return false;
}
